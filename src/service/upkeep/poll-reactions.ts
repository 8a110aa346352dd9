import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { groupBy } from '../../domain/collections.js';
import { RetryLater } from '../../domain/errors.js';
import type { Installation } from '../../domain/repository.js';
import { syncReactions } from '../../pull/reactions.js';
import type { PullRecord } from '../../pull/record.js';
import { syncResolutions } from '../../pull/resolutions.js';
import { readInstallation, type PullKey } from '../../store/keys.js';
import type { Service } from '../context.js';
import { findHost, openPull } from '../hosts.js';
import type { ShadowContext } from '../shadow.js';

const MOST_IN_A_ROUND = 2000;
const LONGEST_GAP_MS = 30 * 60_000;

type Poller = ShadowContext & Pick<Service, 'queues' | 'hosts' | 'log'>;

interface Due {
  key: PullKey;
  record: PullRecord;
}

/** A pull request is read again after a quarter of the time for which nothing has happened on it. */
export function pollGap(idleMs: number): number {
  return Math.min(idleMs / 4, LONGEST_GAP_MS);
}

/** Reads the reactions of the pull requests that are due, and whatever else a host sends no webhook for. */
export async function pollReactions(service: Poller): Promise<void> {
  const { store } = service;
  const due: Due[] = [];
  for (const key of await store.polls.due(MOST_IN_A_ROUND)) {
    const record = await store.pulls.load(key);
    if (record) due.push({ key, record });
    await (record ? store.polls.putOff(key, pollGap(Date.now() - record.activeAt)) : store.polls.drop(key));
  }
  const served = [...groupBy(due, ({ key }) => readInstallation(key.scope))].filter(([installation]) =>
    findHost(service.hosts, installation),
  );
  for (const [installation, pulls] of served) await pollInstallation(service, installation, pulls);
}

async function pollInstallation(
  service: Poller,
  installation: Installation,
  pulls: readonly Due[],
): Promise<void> {
  const { store, queues, log } = service;
  const opened = [];
  for (const [scope, inRepository] of groupBy(pulls, ({ key }) => key.scope)) {
    const known = await store.repositories.get(scope);
    if (!known) continue;
    for (const due of inRepository)
      opened.push({ ...due, pull: openPull(service, known, due.key.pull, { isPolling: true }) });
  }

  // Started together, so that a host can share queries among them.
  const results = await Promise.allSettled(
    opened.map(async ({ key, record, pull }) => {
      try {
        if (await syncReactions(pull, record)) await queues.publish(key, { at: Date.now() });
        if (!pull.conversation.announcesResolving && (await syncResolutions(pull)))
          await queues.publish(key, { at: Date.now() });
      } catch (error) {
        if (!(error instanceof RetryLater)) throw error;
        await store.polls.putOff(key, error.delayMs);
      }
    }),
  );
  const failure = results.find((result) => result.status === 'rejected');
  if (failure)
    log.warn({ installation, cause: describeCause(failure.reason) }, 'reactions could not be read');
}
