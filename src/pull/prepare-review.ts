import type { LoadedConfig } from '../config/load-config.js';
import type { OperatorConfig } from '../config/operator.js';
import { ReviewFailure } from '../domain/errors.js';
import type { Commits } from '../git/cache.js';
import type { Assignment } from '../review/workspace.js';
import type { PullContext } from './context.js';
import { readIntent } from './intent.js';
import { selectAllowedLessons } from './learning/lessons.js';
import type { HostRepository, PullRequest } from './ports/host.js';
import { isRunning, type PullRecord, type ReviewRun } from './record.js';
import { applySettings } from './runs.js';

export interface PrepareOptions {
  /** Fetches these commits, and reads the settings from them. */
  loadConfig(commits: Commits): Promise<LoadedConfig>;
  /** When the review was asked for, in milliseconds. */
  askedAt: number;
  hasModel: boolean;
  outsiders: OperatorConfig['outsiders'];
  /** Tells the reader that only the analyzers read an outsider's change, and how to ask for the models. */
  outsiderNotice: string;
}

export interface PreparedReview {
  run: ReviewRun;
  commits: Commits;
  assignment: Assignment;
}

/** Decides whether the latest run is reviewed, and with what. Undefined when it is skipped, or was overtaken. */
export async function prepareReview(
  { repository, store }: PullContext,
  pull: PullRequest,
  options: PrepareOptions,
): Promise<PreparedReview | undefined> {
  const [base, policy] = await Promise.all([
    repository.findMergeBase(pull),
    repository.getBranchHead(repository.facts.defaultBranch),
  ]);
  const commits = { base: base ?? pull.head, head: pull.head, policy };
  const loaded = await options.loadConfig(commits);
  const record = await store.change((latest) => applySettings(latest, pull, loaded.config, options.askedAt));
  if (record?.run?.head !== pull.head || !isRunning(record)) return undefined;
  if (!base) throw new ReviewFailure(`this change and ${pull.baseBranch} have no common ancestor`);

  const [assignment, memory] = await Promise.all([
    buildAssignment(repository, pull, loaded),
    store.loadMemory(),
  ]);
  const isTrusted = mayModelsRead(assignment, options.outsiders, record, pull.head);
  const modelsWithheld = options.hasModel && !isTrusted ? options.outsiderNotice : undefined;
  const lessons = selectAllowedLessons(memory.lessons, record.rules);
  return { run: record.run, commits, assignment: { ...assignment, lessons, modelsWithheld } };
}

export function mayModelsRead(
  { outsider }: Assignment,
  outsiders: PrepareOptions['outsiders'],
  { approvedHead }: PullRecord,
  head: string,
): boolean {
  return !outsider || outsiders === 'review' || approvedHead === head;
}

/** What a model is told of a pull request besides its code. An outsider has a fork, and no write access. */
export async function buildAssignment(
  repository: HostRepository,
  pull: PullRequest,
  loaded: LoadedConfig,
): Promise<Assignment> {
  const [intent, outsider] = await Promise.all([
    readIntent(pull, repository),
    pull.isFork && repository.hasWriteAccess(pull.author).then((hasAccess) => !hasAccess),
  ]);
  return { ...loaded, repository: repository.facts.fullName, intent, lessons: [], outsider };
}
