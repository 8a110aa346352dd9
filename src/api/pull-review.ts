import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { routeGit } from '../config/routes.js';
import { Refused, ReviewFailure, UsageError } from '../domain/errors.js';
import { RepositoryCache } from '../git/cache.js';
import type { Environment } from '../git/git.js';
import { nameTarget, type Target } from '../hosts/address.js';
import { withRetries } from '../hosts/retry.js';
import { expectPush, rejectWhileBehind } from '../pull/awaited-pushes.js';
import { toCurrentReview } from '../pull/current-review.js';
import { decidePullGate, type Gate } from '../pull/gate.js';
import { publish } from '../pull/publish/publish.js';
import { describeRefusal, isRefusal, listRefusals } from '../pull/publish/refusals.js';
import { writeSummary } from '../pull/publish/summary.js';
import { reviewOnce, type ReviewOnceOptions } from '../pull/review-once.js';
import { withShadow } from '../pull/shadow.js';
import { capitalised } from '../render/phrases.js';
import type { Engine } from '../review/engine.js';
import type { Reviewed } from '../review/in-process.js';
import { MemoryPullStore } from '../store/memory-pull-store.js';
import { SummaryPullStore } from '../store/summary-pull-store.js';

export interface PullRequestReview extends Omit<ReviewOnceOptions, 'engine' | 'fetchCode' | 'retry'> {
  target: Target;
  /** The commit that a CI job stands for, which a later push may have passed. Default: the present head. */
  head: string | undefined;
  /** The head that `head` replaced, which the host may still show. */
  before?: string;
  /** Whether it goes on from what earlier runs posted. It needs a token. */
  remembers: boolean;
  /** The operator has switched shadow mode on, whatever the repository says. */
  shadow: boolean;
  env: Environment;
  signal: AbortSignal;
}

export type PullOutcome = {
  gate: Gate;
  /** Shadow mode is on, so `post` writes nothing, and a CI job must not fail for the gate. */
  isShadowed: boolean;
} & (
  | { skipped: string }
  | (Reviewed & {
      /** The summary comment, in at most `room` characters. */
      writeSummary(room: number): string;
      /**
       * False once the pull request has moved on. It rejects with `Refused` if the summary may not be posted, and
       * tells `warn` of anything else that was refused.
       */
      post(warn: (refusal: string) => void): Promise<boolean>;
    })
);

/** Reviews a pull request with no service: it picks the host by the address, and the summary comment as store. */
export async function reviewPull(request: PullRequestReview, engine: Engine): Promise<PullOutcome> {
  const { target, env, signal } = request;
  const { server, number } = target;
  const retry: ReviewOnceOptions['retry'] = (step) => withRetries(target, signal, step);
  // Until the settings have been read, it is not known that anything may be written.
  let isShadowed = true;
  const found = await retry(() => server.findRepository(server, target.repository));
  const repository = withShadow(found, () => Promise.resolve(isShadowed));
  const present = await retry(() => repository.getPull(number));
  if (!present.isOpen) {
    throw new UsageError(
      `The ${server.noun} ${nameTarget(target)} is closed. Reopen it, or review its commits in a clone with --base and --head.`,
    );
  }
  const pull = { ...present, head: request.head ?? present.head };
  const pushes = expectPush({ before: request.before, after: pull.head }, Date.now());
  const conversation = repository.openConversation(number);
  const store = request.remembers ? new SummaryPullStore(conversation) : new MemoryPullStore();
  const context = { number, repository, conversation, store, policy: engine.policy };

  const folder = await mkdtemp(join(tmpdir(), 'diffjury-hosted-'));
  const cache = new RepositoryCache(folder, env, (url) => routeGit(server.network, url));
  const remote = { ...repository.remote, key: 'repository' };
  const fetchCode: ReviewOnceOptions['fetchCode'] = (commits) => cache.open(remote, commits);
  const reviewed = await reviewOnce(context, pull, { ...request, engine, retry, fetchCode })
    .catch((error: unknown) => {
      if (!(error instanceof ReviewFailure)) throw error;
      throw new UsageError(`${capitalised(error.message)}. Rebase it, or aim it at another branch.`);
    })
    .finally(() => rm(folder, { recursive: true, force: true }));

  const record = await store.load();
  if (!record) throw new Error('The review left no record.');
  const { outcome } = record;
  isShadowed = request.shadow || record.run?.isShadowed === true;
  const gate = decidePullGate(record, pull.head);
  if (!reviewed || !outcome) return { gate, isShadowed, skipped: record.run?.reason ?? '' };
  return {
    gate,
    isShadowed,
    review: toCurrentReview(reviewed.review, record, outcome),
    files: reviewed.files,
    writeSummary: (room) => writeSummary(record, outcome, conversation.dialect, room),
    post: (warn) =>
      retry(async () => {
        const { isOpen, head } = await repository.getPull(number);
        rejectWhileBehind(pushes, { isOpen, head });
        if (!isOpen || head !== pull.head) return false;
        const refusal = (await publish(context, { isFinal: isRefusal })).find(
          ({ part }) => part === 'summary',
        );
        if (refusal) throw new Refused(describeRefusal(refusal.error), { cause: refusal.error });
        for (const line of listRefusals((await store.load()) ?? {})) warn(line);
        return true;
      }),
  };
}
