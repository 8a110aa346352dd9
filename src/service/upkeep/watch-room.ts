import { findWriteProblem } from '../../store/full.js';
import type { Service } from '../context.js';
import { requestRedeliveries } from './missed-webhooks.js';
import type { Routine } from './schedule.js';

/** A Redis at its limit recovers again and again, and must not use up all of a webhook's attempts. */
const EARLY_ATTEMPTS = 3;

/** Logs when Redis stops and starts taking writes, and then asks for the webhooks that were refused meanwhile. */
export function watchRoom(service: Service): Routine {
  const { store, settings, log } = service;
  let last: string | undefined;
  const work = async (): Promise<void> => {
    // A lost connection is logged as it happens.
    if (store.redis.status !== 'ready') return;
    const [before, problem] = [last, await findWriteProblem(store.redis)];
    last = problem;
    if (problem === before) return;
    if (problem)
      return log.error({ cause: problem }, 'Redis takes no writes: webhooks are refused and jobs wait');
    log.info({}, 'Redis takes writes again');
    if (settings.role !== 'worker') await requestRedeliveries(service, EARLY_ATTEMPTS);
  };
  return { name: 'room', everyMs: 1000, shared: false, work };
}
