import type { Agent, Model } from '../domain/agent.js';

/** Asks under no role: `plain` or `grader` in the operator's `roles` may mean a custom reviewer of that name. */
export function findLargeModel(agent: Agent): Model {
  return agent.modelFor('', 'large');
}
