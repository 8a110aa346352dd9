import { setTimeout as sleep } from 'node:timers/promises';
import { type Agent, estimateTokens, type Journal, type Model, type Question } from '../domain/agent.js';
import { digest } from '../domain/digest.js';
import { decision } from '../domain/trace.js';
import type { RecordedJob } from './job.js';

/** A job waits only to save this many dollars or more. */
const WORTH_WAITING = 0.01;
const POLL_MS = 100;

interface PrefixSharing {
  model: Model;
  /** Where the jobs of a review meet. Its first write of a key must stand. */
  board: Journal | undefined;
  longestWaitMs: number;
}

/**
 * Calls that start together all miss a provider's cache. So the first job with a prompt prefix goes ahead, and
 * the others wait until it has had an answer. That job is always running, so none waits for one in a queue.
 */
export async function askOnceCached<Answer>(
  agent: Agent,
  question: Question<Answer>,
  job: RecordedJob,
  { model, board, longestWaitMs }: PrefixSharing,
): Promise<Answer> {
  const { prompt, tools, format } = question;
  // Tools and the answer's schema precede the prompt, so jobs that differ in them share nothing.
  const prefix = [JSON.stringify([tools, format.schema]), prompt.rules, prompt.shared].join('\n');
  const paysOff = prompt.sharedWithOthers && estimateSaving(model, prefix) >= WORTH_WAITING;
  if (!board || longestWaitMs === 0 || !paysOff) return agent.ask(question, job);

  const key = digest([model.name, prefix]);
  const [firstKey, doneKey] = [`first:${key}`, `done:${key}`];
  await board.keep(firstKey, job.id);
  const first = await board.recall(firstKey);
  if (first === job.id) {
    const answer = agent.ask(question, job);
    const released = Promise.race([job.firstAnswer, answer]).finally(() => board.keep(doneKey, job.id));
    // The others stop waiting by themselves, so a word that does not reach them must not cost the answer.
    await Promise.allSettled([released]);
    return answer;
  }

  const startedAt = Date.now();
  while (Date.now() - startedAt < longestWaitMs && !(await board.recall(doneKey)))
    await sleep(POLL_MS, undefined, { signal: job.signal });
  const outcome = `waited for ${first} to have their shared prompt cached`;
  job.record({ ...decision(question.role, outcome), startedAt, ms: Date.now() - startedAt });
  return agent.ask(question, job);
}

/** The board of a review that runs in one process. */
export function createMemoryBoard(): Journal {
  const entries = new Map<string, string>();
  return {
    recall: (key) => Promise.resolve(entries.get(key)),
    keep: (key, entry) => Promise.resolve(void entries.set(key, entries.get(key) ?? entry)),
  };
}

/** A miss is paid for as a write. */
function estimateSaving({ price, isUncached }: Model, prefix: string): number {
  if (!price || isUncached || price.cached >= price.input) return 0;
  return (estimateTokens(prefix) * ((price.cacheWrite ?? price.input) - price.cached)) / 1e6;
}
