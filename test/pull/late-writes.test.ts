import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { NO_POLICY } from '../../src/config/policy.js';
import { Variables } from '../../src/config/variables.js';
import { HostLag } from '../../src/domain/errors.js';
import type { TrackedFinding } from '../../src/domain/tracking.js';
import { parseAddress } from '../../src/hosts/address.js';
import { withRetries } from '../../src/hosts/retry.js';
import type { PullContext } from '../../src/pull/context.js';
import type { Checks, HostRepository } from '../../src/pull/ports/host.js';
import { publish } from '../../src/pull/publish/publish.js';
import { ensureReply } from '../../src/pull/publish/replies.js';
import { recordFailure } from '../../src/pull/record-review.js';
import { blankRecord, followPull } from '../../src/pull/runs.js';
import { MemoryPullStore } from '../../src/store/memory-pull-store.js';
import { GitHubStandIn } from '../stand-ins/github/index.js';

const BAD_GATEWAY = Object.assign(new Error('Bad Gateway'), { status: 502 });
const PLACE = { file_path: 'a.lua', line_start: 1, line_end: 1 };

let github: GitHubStandIn;
beforeAll(async () => void (github = await GitHubStandIn.start()));
afterEach(() => void jest.restoreAllMocks());
afterAll(() => github.stop());

function buildFinding(head: string): TrackedFinding {
  return {
    ...PLACE,
    id: '6406ca53',
    side: 'head',
    category: 'correctness',
    severity: 'major',
    description: 'It breaks.',
    suggestion: 'Mend it.',
    confidence: 0.9,
    sources: [],
    also_at: [],
    commit: head,
    firstSeen: { ...PLACE, base: head, head, at: '' },
    promptVersion: '',
    marks: { basePath: 'a.lua', copies: 1, neighbours: '', leadIn: '', change: '' },
    votes: [],
  };
}

/** A pull request with one finding to publish, and a count of what is on it. */
async function openReviewed(
  name: string,
): Promise<{ context: PullContext; checks: Checks; count(this: void): number[] }> {
  const site = await github.createRepository({ name, files: { 'README.md': '# Shop\n' } });
  const pull = await site.openPull({ files: { 'a.lua': 'BUG()\n' } });
  const variables = new Variables({ GITHUB_API_URL: github.apiUrl, GITHUB_TOKEN: github.createToken(site) });
  const { server, number } = parseAddress(`${site.htmlUrl}/pull/${pull.number}`, variables);
  const found = await server.findRepository(server, site.fullName);
  const shown: string[] = [];
  const checks: Checks = {
    ensure: ({ externalId }) => Promise.resolve(shown.indexOf(externalId) + 1 || shown.push(externalId)),
    update: () => Promise.resolve(),
    list: () => Promise.resolve(shown),
  };
  const repository = Object.create(found, { checks: { value: checks } }) as HostRepository;
  const [store, present] = [new MemoryPullStore(), await found.getPull(number)];
  await store.change((record) => {
    followPull(record, present, 0);
    recordFailure(record, 'of no matter here');
    record.findings = [buildFinding(pull.head)];
  }, blankRecord());
  return {
    context: { number, repository, conversation: found.openConversation(number), store, policy: NO_POLICY },
    checks,
    count: () => [pull.issueComments.length, pull.reviewComments.length, shown.length],
  };
}

const WRITES = ['summary', 'line comment', 'check', 'reply', 'reply in a thread'] as const;

test.each(WRITES.flatMap((write) => [[write, 8000] as const, [write, Infinity] as const]))(
  'a %s that gets 502 and shows up after %d ms is there once',
  async (write, lateMs) => {
    const { context, checks, count } = await openReviewed(`${write.replaceAll(' ', '-')}-${lateMs}`);
    const { conversation } = context;
    if (write.startsWith('reply')) await publish(context);
    const [first] = await conversation.listThreadComments();
    const thread = write === 'reply in a thread' ? { id: first?.id ?? 0, path: 'a.lua' } : undefined;
    const comment = { id: 1, by: 'maintainer', at: '', body: '', thread };

    let late: (() => Promise<unknown>) | undefined;
    const holdBack = <Method extends string>(
      owner: Record<Method, (...args: never[]) => Promise<unknown>>,
      method: Method,
    ): void => {
      const original = owner[method];
      owner[method] = (...args) => {
        owner[method] = original;
        late = () => original.apply(owner, args);
        return Promise.reject(BAD_GATEWAY);
      };
    };
    if (write === 'check') holdBack(checks, 'ensure');
    else if (write === 'line comment') holdBack(conversation, 'addInlineComments');
    else if (thread) holdBack(conversation, 'replyInThread');
    else holdBack(conversation, 'addGeneralComment');

    const start = Date.now();
    let waited = 0;
    jest.spyOn(Date, 'now').mockImplementation(() => start + waited);
    const work = (): Promise<unknown> =>
      write.startsWith('reply') ? ensureReply(context, comment, 'Yes.') : publish(context);
    const findPause = (): Promise<number> =>
      work().then(
        () => 0,
        (error: unknown) => (error instanceof HostLag ? error.delayMs : Promise.reject(error)),
      );
    await expect(work()).rejects.toBe(BAD_GATEWAY);
    for (let pause = await findPause(); pause > 0; pause = await findPause())
      if ((waited += pause) >= lateMs) await late?.();

    expect(waited).toBe(Math.min(lateMs, 20_000));
    expect(count()).toEqual([write === 'reply' ? 2 : 1, thread ? 2 : 1, 1]);
  },
);

test('a run with no service waits for a lagging host without using up its attempts', async () => {
  const target = parseAddress(
    `${github.apiUrl.replace('/api/v3', '')}/a/b/pull/1`,
    new Variables({ GITHUB_API_URL: github.apiUrl }),
  );
  let looks = 0;
  const work = (): Promise<number> =>
    ++looks < 6 ? Promise.reject(new HostLag('not yet', 1)) : Promise.resolve(looks);
  expect(await withRetries(target, new AbortController().signal, work)).toBe(6);
});
