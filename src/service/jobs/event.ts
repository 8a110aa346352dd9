import { unique } from '../../domain/collections.js';
import { hasStatus } from '../../domain/errors.js';
import type { InstalledRepository } from '../../domain/repository.js';
import { notePush } from '../../pull/awaited-pushes.js';
import { handleComment } from '../../pull/commands/handle-comment.js';
import type { HostEvent } from '../../pull/ports/events.js';
import { blankRecord } from '../../pull/runs.js';
import { NOT_A_PULL_REQUEST } from '../../render/check.js';
import { toScope } from '../../store/keys.js';
import type { JobContext } from '../context.js';
import { findHost, openPull, openRepository } from '../hosts.js';
import { ATTEMPTS_AT_MISSING, type Jobs } from '../queues.js';
import { removeInstallation, removeRepositories } from '../removal.js';
import { requestReview } from '../requests.js';
import { queueFollowUps } from './follow-ups.js';

type Event<Kind> = Extract<HostEvent, { kind: Kind }>;

const QUEUE_CHECK = 'queue:';

/** Turns a webhook into changes to what is stored, and into the jobs that act on them. */
export async function runEventJob(context: JobContext, { event }: Jobs['event']): Promise<void> {
  const { store, origin } = context;
  if (origin.delivery && (await store.wasHandled(origin.delivery))) return;
  await dispatch(context, event);
  if (origin.delivery) await store.markHandled(origin.delivery);
}

async function dispatch(context: JobContext, event: HostEvent): Promise<void> {
  const { store, queues, origin } = context;
  if (event.kind === 'removed') {
    const { installation, repositories } = event;
    const scopes = repositories?.map((id) => toScope({ installation, id }));
    return scopes ? removeRepositories(context, scopes) : removeInstallation(context, installation);
  }
  if (event.kind === 'moved') return followMove(context, event.repository);
  if (!(await admit(context, event))) return;

  const scope = toScope(event.repository);
  switch (event.kind) {
    case 'pull request': {
      const { pull, push } = event;
      // It goes in the record, since a prepare job is dropped when its like is waiting.
      if (push)
        await store.pulls.note({ scope, pull }, (record) => notePush(record, push, origin.at), blankRecord());
      return queues.prepare({ scope, pull }, origin);
    }
    case 'comment':
      return handleComment(
        openPull(context, event.repository, event.pull, { beforeCreating: context.confirmLock }),
        event.comment,
        queueFollowUps(context, { scope, pull: event.pull }),
      );
    case 'rerun':
      return rerun(context, event);
    case 'merge queue':
      return reportToQueue(context, event);
  }
}

/** A webhook that arrives late must not bring back a repository that was removed. */
async function admit(context: JobContext, event: Exclude<HostEvent, Event<'removed'>>): Promise<boolean> {
  const { store, failures, log, origin } = context;
  const { repository } = event;
  if (!(await store.repositories.get(toScope(repository)))) {
    if (!('pull' in event)) return false;
    if (event.pull === 0) return true;
    try {
      await openRepository(context, repository).getPull(event.pull);
    } catch (error) {
      if (failures + 1 < ATTEMPTS_AT_MISSING || !hasStatus(error, 404, 410)) throw error;
      log.warn(
        {},
        'a webhook was dropped: its repository is gone, or the bot has not been given access to it',
      );
      return false;
    }
  }
  await store.repositories.add(repository, origin.at);
  return true;
}

/** What was learned never follows a repository into another installation. */
async function followMove(context: JobContext, moved: InstalledRepository): Promise<void> {
  const { store, hosts } = context;
  const host = findHost(hosts, moved.installation);
  const copies = (await store.repositories.all()).filter(
    ({ id, installation }) => id === moved.id && host?.serves(installation),
  );
  const foreign = copies.filter(({ installation }) => installation !== moved.installation);
  await removeRepositories(context, foreign.map(toScope));
  if (copies.length > foreign.length) await store.repositories.add(moved);
}

async function rerun(context: JobContext, event: Event<'rerun'>): Promise<void> {
  const { origin } = context;
  const { head, externalId, by } = event;
  const repository = openRepository(context, event.repository);
  if (!(await repository.hasWriteAccess(by))) return;
  const ids = externalId ? [externalId] : ((await repository.checks?.list?.(head)) ?? []);
  for (const id of unique(ids)) {
    const pull = parseInt(id.replace(QUEUE_CHECK, ''));
    const key = { scope: toScope(event.repository), pull };
    if (id.startsWith(QUEUE_CHECK)) await reportToQueue(context, { ...event, pull });
    else if (pull > 0) await requestReview(context, key, `rerun-${origin.delivery}`, origin);
  }
}

/** A merge queue's commit is not reviewed again. Its check says what the pull request's does. */
async function reportToQueue(
  context: JobContext,
  { repository, pull, head }: Omit<Event<'merge queue'>, 'kind'>,
): Promise<void> {
  const { store, queues, origin } = context;
  const check = { head, externalId: `${QUEUE_CHECK}${pull}` };
  if (pull === 0) {
    await openRepository(context, repository).checks?.ensure(check, NOT_A_PULL_REQUEST);
    return;
  }
  const key = { scope: toScope(repository), pull };
  await store.pulls.change(
    key,
    ({ checks }) => {
      if (!checks.some((each) => each.head === head && each.externalId === check.externalId))
        checks.push(check);
    },
    blankRecord(),
  );
  await queues.prepare(key, origin);
}
