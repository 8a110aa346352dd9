import { afterAll, afterEach, beforeAll, beforeEach, expect } from '@jest/globals';
import type { IssueComment, PullOptions, ReviewComment, StandInPull } from '../stand-ins/github/index.js';
import type { Files } from '../stand-ins/repository.js';
import { Deployment, type DeploymentOptions } from '../support/deployment.js';
import { findsPlanted } from '../support/planted.js';

export interface Rig {
  app: Deployment;
  /** Opens a pull request in a new repository that starts with `base`, and waits for its review. */
  reviewed(options: PullOptions, base?: Files): Promise<StandInPull>;
  pushed(pull: StandInPull, files: Files): Promise<void>;
  /** Comments, in the conversation or in a thread, and waits for what follows. */
  say(pull: StandInPull, login: string, body: string, thread?: ReviewComment): Promise<IssueComment>;
  /** How many model calls `work` led to. */
  callsDuring(work: () => Promise<unknown>): Promise<number>;
}

/** A process that lives for seconds gains nothing from optimised code or a small heap. */
const SHORT_LIVED = ['--no-opt', '--min-semi-space-size=16', '--single-threaded-gc'];

/** Settings for tests that wait for a poll. Every poll reads all of a file's open pull requests. */
export const QUICK_POLLS = { DIFFJURY_POLL_SECONDS: '0.2' };

/** One deployment for a file's tests. With `starts` off, the tests start diffjury themselves. */
export function useDeployment(options: DeploymentOptions = {}, starts = true): Rig {
  const rig: Rig = {
    app: undefined as never,
    async reviewed(pullOptions, base) {
      const pull = await (await rig.app.newRepository(base)).openPull(pullOptions);
      await rig.app.send(pull.event('opened'));
      return pull;
    },
    async pushed(pull, files) {
      await pull.push(files);
      await rig.app.send(pull.event('synchronize'));
    },
    async say(pull, login, body, thread) {
      const comment = thread ? pull.reply(thread.id, login, body) : pull.comment(login, body);
      await rig.app.send(pull.commentEvent(comment));
      return comment;
    },
    async callsDuring(work) {
      const before = rig.app.model.calls.length;
      await work();
      return rig.app.model.calls.length - before;
    },
  };
  beforeAll(async () => {
    rig.app = await Deployment.create({
      ...options,
      settings: { DIFFJURY_POLL_SECONDS: '2', ...options.settings },
    });
    rig.app.nodeFlags = SHORT_LIVED;
    if (starts) await rig.app.serve();
  });
  beforeEach(() => {
    Object.assign(rig.app.model, { script: options.script ?? findsPlanted, calls: [], maxInFlight: 0 });
  });
  afterEach(async () => {
    const { github, processes } = rig.app;
    github.clearFaults();
    github.intercept = undefined;
    if (!starts) await Promise.all(processes.splice(0).map((service) => service.stop()));
    expect(github.violations.splice(0)).toEqual([]);
  });
  afterAll(() => rig.app.stop());
  return rig;
}

/** The text of the one summary. */
export function summaryOf(pull: StandInPull): string {
  const summaries = pull.summaries().filter(({ body }) => body.includes('diffjury:v1 summary'));
  expect(summaries).toHaveLength(1);
  return summaries[0]?.body ?? '';
}

export function verdictOf(pull: StandInPull): string {
  return summaryOf(pull).split('\n')[0] ?? '';
}

export function repliesOn(pull: StandInPull): string[] {
  return [...pull.issueComments, ...pull.reviewComments]
    .map(({ body }) => body)
    .filter((body) => body.includes('diffjury:v1 reply'));
}

/** The first comment of each thread. */
export function threadsOf(pull: StandInPull): ReviewComment[] {
  return pull.reviewComments.filter(({ in_reply_to_id }) => in_reply_to_id === undefined);
}

export function threadAbout(pull: StandInPull, name: string): ReviewComment {
  const threads = threadsOf(pull).filter(({ body }) => body.includes(`Planted ${name}`));
  expect(threads).toHaveLength(1);
  return threads[0] as ReviewComment;
}

export function idOf(pull: StandInPull, name: string): string {
  return new RegExp(`Planted ${name} · \`(\\w+)\``).exec(summaryOf(pull))?.[1] ?? '';
}

/** What the newest check on a commit says. */
export function checkOf(pull: StandInPull, sha = pull.head): string | undefined {
  const run = pull.checkRuns(sha).at(-1);
  return run?.conclusion ?? run?.status;
}

export const GATED = { '.github/diffjury.yml': 'fail_on: major\n' };
