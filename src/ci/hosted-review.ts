import { sarifAnalyzer } from '../analysis/sarif/analyzer.js';
import type { EarlierReviews } from '../domain/editing.js';
import type { Reading } from '../feedback/lifecycle.js';
import { intentOf } from '../hosts/pull-request.js';
import type { Engine } from '../review/engine.js';
import { type InProcessOptions, reviewInProcess } from '../review/in-process.js';
import { reviewersFor } from '../review/reviewers.js';
import type { HostedChange } from './hosted-change.js';

export interface HostedReviewOptions extends Pick<InProcessOptions, 'onProgress'> {
  /** Other tools' results for the head. */
  sarif: readonly { path: string; text: string }[];
  /** Why the models wait for a maintainer, if they do. */
  modelsWithheld?: string;
  earlier?: EarlierReviews;
}

export interface HostedReview extends Reading {
  awaitsMaintainer: boolean;
  ms: number;
}

/** The stages of the App, run in this process. With no store, nothing has been learned from other changes. */
export async function reviewHostedChange(
  { host: { repository }, pull, comparison, config, notices, isByOutsider, signal, ask }: HostedChange,
  engine: Engine,
  { sarif, modelsWithheld, earlier, onProgress }: HostedReviewOptions,
): Promise<HostedReview> {
  const startedAt = Date.now();
  const [intent, entries] = await Promise.all([
    ask(() => intentOf(pull, repository)),
    comparison.head.entries(),
  ]);
  const imported = sarif.map(({ path, text }) => sarifAnalyzer(path, text, entries));
  const reviewed = await reviewInProcess(
    comparison,
    {
      config,
      notices,
      repository: repository.fullName,
      intent,
      lessons: [],
      outsider: isByOutsider,
      modelsWithheld,
    },
    { ...engine, analyzers: [...engine.analyzers, ...imported] },
    { signal, onProgress },
    earlier,
  );
  return {
    ...reviewed,
    promptVersions: new Map(reviewersFor(config, engine).map(({ name, version }) => [name, version])),
    at: new Date().toISOString(),
    awaitsMaintainer: modelsWithheld !== undefined,
    ms: Date.now() - startedAt,
  };
}
