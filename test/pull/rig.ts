import { jest } from '@jest/globals';
import { pino } from 'pino';
import { parseConfig } from '../../src/config/parse-config.js';
import { NO_POLICY, type Policy } from '../../src/config/policy.js';
import { resolveConfig } from '../../src/config/resolve-config.js';
import type { Review } from '../../src/domain/report.js';
import { type FindingState, getFindingState } from '../../src/domain/tracking.js';
import { type FollowUps, handleComment } from '../../src/pull/commands/handle-comment.js';
import type { PullContext } from '../../src/pull/context.js';
import type { UserComment } from '../../src/pull/ports/conversation.js';
import type { LearningStore } from '../../src/pull/ports/store.js';
import { type PreparedReview, type PrepareOptions, prepareReview } from '../../src/pull/prepare-review.js';
import { publish } from '../../src/pull/publish/publish.js';
import { syncReactions } from '../../src/pull/reactions.js';
import type { PullRecord } from '../../src/pull/record.js';
import { recordReview } from '../../src/pull/record-review.js';
import { syncResolutions } from '../../src/pull/resolutions.js';
import { blankRecord, followPull } from '../../src/pull/runs.js';
import type { CheckState } from '../../src/render/check.js';
import { markerIn } from '../../src/render/markers.js';
import { MemoryHost, type MemoryHostOptions, type MemoryPullOptions } from '../stand-ins/memory-host.js';
import { BOT, type Files, type MemoryComment, type MemoryPull } from '../stand-ins/memory-pull.js';
import { fault, filler, source } from '../support/planted.js';
import { MemoryLearningStore, RepositoryMemory } from './learning-store.js';
import { reviewPlanted } from './planted-review.js';

export const GATED = 'fail_on: major\n';
export const OUTSIDER_NOTICE = 'No model read this fork.';
/** One major finding, named `total`, on line 4. */
export const FAULTY = { 'a.js': source(filler(3), fault({ name: 'total' })) };
export const CLEAN = { 'a.js': source(filler(4)) };

export interface RepositoryOptions
  extends MemoryHostOptions, Partial<Pick<PrepareOptions, 'outsiders' | 'hasModel'>> {
  /** The text of its settings file. */
  config?: string;
  policy?: Partial<Policy>;
}

export class TestRepo {
  readonly host: MemoryHost;
  readonly memory = new RepositoryMemory();
  readonly pulls = new Map<number, TestPull>();

  constructor(readonly options: RepositoryOptions = {}) {
    this.host = new MemoryHost(options);
  }

  /** diffjury has yet to hear of it. */
  open(options: Partial<MemoryPullOptions> = {}): TestPull {
    const pull = new TestPull(this, this.host.openPull({ files: FAULTY, ...options }));
    this.pulls.set(pull.context.number, pull);
    return pull;
  }

  async openAndSync(options: Partial<MemoryPullOptions> = {}): Promise<TestPull> {
    const pull = this.open(options);
    await pull.sync();
    return pull;
  }
}

/** A pull request in a repository of its own, once its opening has been dealt with. */
export function openPull(
  repository: RepositoryOptions = {},
  pull: Partial<MemoryPullOptions> = {},
): Promise<TestPull> {
  return new TestRepo(repository).openAndSync(pull);
}

/** Calls `pull/` in the order in which the service's jobs do, and reads what the host then shows. */
export class TestPull {
  readonly context: PullContext<LearningStore>;
  readonly host: MemoryHost;
  /** The reviews that were made. */
  readonly reviews: PreparedReview[] = [];
  /** The comments that were passed on to be answered. */
  readonly questions: UserComment[] = [];
  readonly followUps: FollowUps = {
    review: () => this.sync(),
    publish: async () => {
      await this.publish();
    },
    answer: (comment) => Promise.resolve(void this.questions.push(comment)),
    log: pino({ level: 'silent' }),
  };

  /** Changes what the coming reviews say. */
  alterReview?: (review: Review) => Partial<Review>;

  constructor(
    private readonly repo: TestRepo,
    readonly hosted: MemoryPull,
  ) {
    const { number } = hosted.facts;
    this.host = repo.host;
    const repository = repo.host.openRepository();
    const store = new MemoryLearningStore(repo.memory, number);
    const policy = { ...NO_POLICY, ...repo.options.policy };
    this.context = { number, repository, conversation: repository.openConversation(number), store, policy };
  }

  async prepare(): Promise<PreparedReview | undefined> {
    const { number, repository, store } = this.context;
    const { config = '', outsiders = 'analyzers', hasModel = true } = this.repo.options;
    const [pull, askedAt] = [await repository.getPull(number), Date.now()];
    await store.change((record) => followPull(record, pull, askedAt), blankRecord());
    await syncReactions(this.context);
    await syncResolutions(this.context);
    return prepareReview(this.context, pull, {
      loadConfig: () =>
        Promise.resolve(resolveConfig([parseConfig({ path: '.diffjury.yml', text: config })], this.context)),
      askedAt,
      hasModel,
      outsiders,
      outsiderNotice: OUTSIDER_NOTICE,
    });
  }

  /** Makes and stores the review that is due, if one is, and publishes nothing. */
  async review(): Promise<void> {
    const prepared = await this.prepare();
    if (!prepared) return;
    const { number, store } = this.context;
    this.reviews.push(prepared);
    const finished = reviewPlanted(prepared, this.hosted.listChanges(), this.alterReview);
    const memory = await store.loadMemory();
    await store.change((record) => void recordReview(record, finished, { pull: number, memory }));
  }

  publish(): ReturnType<typeof publish> {
    return publish(this.context, { republish: async (other) => this.repo.pulls.get(other)?.republish() });
  }

  /** Publishes as though something had changed. */
  async republish(): Promise<void> {
    await this.context.store.change(() => undefined);
    await publish(this.context);
  }

  /** All that follows from a webhook about the pull request. */
  async sync(): Promise<void> {
    await this.review();
    await this.publish();
  }

  /** With no files, it changes one that has no findings. */
  async push(files: Files = { 'other.js': `// After ${this.hosted.facts.head}\n` }): Promise<void> {
    this.hosted.push(files);
    await this.sync();
  }

  async say(by: string, body: string, thread?: MemoryComment): Promise<MemoryComment> {
    const comment = this.hosted.comment(by, body, thread?.id);
    await this.deliver(comment);
    return comment;
  }

  deliver(comment: UserComment): Promise<void> {
    return handleComment(this.context, comment, this.followUps);
  }

  async loadRecord(): Promise<PullRecord> {
    const record = await this.context.store.load();
    if (!record) throw new Error('The pull request has no record.');
    return record;
  }

  /** The state of each finding, by the name that it was planted under. */
  async readStates(): Promise<Record<string, FindingState>> {
    const record = await this.loadRecord();
    return Object.fromEntries(
      record.findings.map((each) => [
        each.title?.replace('Planted ', '') ?? '',
        getFindingState(each, record),
      ]),
    );
  }

  async listLessons(): Promise<string[]> {
    return (await this.context.store.loadMemory()).lessons.map(({ kind, text }) => `${kind}: ${text}`);
  }

  findThread(name = 'total'): MemoryComment {
    const [thread, ...more] = this.hosted.threads.filter(({ body }) => body.includes(`Planted ${name}\n`));
    if (!thread || more.length > 0) throw new Error(`There is not exactly one thread about ${name}.`);
    return thread;
  }

  findId(name = 'total'): string {
    return markerIn(this.findThread(name).body, 'findings') ?? '';
  }

  get summaries(): MemoryComment[] {
    return this.listOurs('summary');
  }

  get summary(): string | undefined {
    return this.summaries[0]?.body;
  }

  get replies(): string[] {
    return this.listOurs('reply').map(({ body }) => body.replace(/\n\n<!--.*-->$/, ''));
  }

  /** The newest check on the head, which is the one that a host goes by. */
  get check(): CheckState | undefined {
    return this.host.checkRuns.findLast(({ head }) => head === this.hosted.facts.head);
  }

  get conclusion(): CheckState['conclusion'] {
    return this.check?.conclusion;
  }

  private listOurs(kind: 'summary' | 'reply'): MemoryComment[] {
    return this.hosted.comments.filter(({ by, body }) => by === BOT && markerIn(body, kind) !== undefined);
  }
}

/** Runs a step once a write that failed can no longer show up. */
export async function afterLateWrites<Result>(step: () => Promise<Result>): Promise<Result> {
  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  return step().finally(() => clock.mockRestore());
}
