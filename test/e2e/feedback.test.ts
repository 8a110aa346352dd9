import { describe, expect, test } from '@jest/globals';
import { toScope } from '../../src/store/keys.js';
import type { IssueComment, StandInPull } from '../stand-ins/github/index.js';
import { eventually } from '../support/eventually.js';
import { fault, filler, source } from '../support/planted.js';
import {
  checkOf,
  GATED,
  QUICK_POLLS,
  idOf,
  repliesOn,
  summaryOf,
  threadAbout,
  threadsOf,
  useDeployment,
  verdictOf,
} from './rig.js';

const rig = useDeployment({ operator: { verifier: false }, settings: QUICK_POLLS });

const CHANGE = { files: { 'a.js': source(filler(3), fault({ name: 'total' })) } };
let pushes = 0;
const unrelated = (): Record<string, string> => ({ 'other.js': source(filler((pushes += 1))) });

function reactionsTo({ reactions }: IssueComment): string[] {
  return reactions.map(({ content }) => content);
}

async function lessonsOf({ repository: { id, installationId } }: StandInPull): Promise<string[]> {
  const lessons = await rig.app.store.learning(toScope({ id, installation: installationId })).lessons();
  return lessons.map(({ kind, text }) => `${kind}: ${text}`).sort();
}

describe('a reaction', () => {
  test.each([
    ['-1', 'False positive by `maintainer`', 'success'],
    ['confused', 'Ignored by `maintainer`', 'success'],
    ['+1', 'accepted by `maintainer`', 'failure'],
  ] as const)(
    '%s is recorded, stays through a push, and can be taken back',
    async (content, words, check) => {
      const pull = await rig.reviewed(CHANGE, GATED);
      const thread = threadAbout(pull, 'total');
      pull.react(thread.id, 'maintainer', content);
      await rig.pushed(pull, unrelated());
      expect([summaryOf(pull), checkOf(pull)]).toEqual([expect.stringContaining(words), check]);

      pull.unreact(thread.id, 'maintainer', content);
      await eventually('it is undone', () => !summaryOf(pull).includes(words));
      await rig.app.settle();
      expect([checkOf(pull), await lessonsOf(pull), threadsOf(pull).length]).toEqual(['failure', [], 1]);
    },
  );

  test.each(['visitor', 'author'])('by %s does not open the gate, and teaches nothing', async (login) => {
    const pull = await rig.reviewed(CHANGE, GATED);
    pull.react(threadAbout(pull, 'total').id, login, '-1');
    await rig.pushed(pull, unrelated());

    expect([verdictOf(pull), checkOf(pull)]).toEqual([expect.stringContaining('1 major'), 'failure']);
    expect(await lessonsOf(pull)).toEqual([]);
  });

  test('is read when the pull request is closed', async () => {
    const pull = await rig.reviewed(CHANGE);
    pull.react(threadAbout(pull, 'total').id, 'maintainer', '-1');
    pull.state = 'closed';
    await rig.app.send(pull.event('closed'));

    expect(await lessonsOf(pull)).toEqual(['dismissed: Planted total']);
  });
});

describe('a command', () => {
  test('dismisses by id, passes the check with no push, and teaches its reason', async () => {
    const pull = await rig.reviewed(CHANGE, GATED);
    const comment = await rig.say(
      pull,
      'maintainer',
      `/DiffJury Dismiss ${idOf(pull, 'total')} it is checked upstream\r\n`,
    );

    expect([checkOf(pull), reactionsTo(comment), repliesOn(pull)]).toEqual(['success', ['+1'], []]);
    expect(summaryOf(pull)).toMatch(/False positive by `maintainer` on .* \(it is checked upstream\)/);
    expect(await lessonsOf(pull)).toEqual([
      'dismissed: Planted total Rejected because: it is checked upstream',
    ]);
  });

  test.each([
    ['visitor', '/diffjury dismiss ID'],
    ['maintainer', '> /diffjury dismiss ID'],
    ['maintainer', '```\n/diffjury dismiss ID\n```'],
    ['maintainer', 'Try `/diffjury dismiss ID`'],
    ['helper[bot]', '/diffjury dismiss ID'],
  ])('by %s, typed as %j, has no effect', async (login, body) => {
    const pull = await rig.reviewed(CHANGE, GATED);
    pull.repository.setPermission('helper[bot]', 'write');
    const comment = await rig.say(pull, login, body.replace('ID', idOf(pull, 'total')));

    expect([checkOf(pull), reactionsTo(comment), repliesOn(pull)]).toEqual(['failure', [], []]);
  });

  test('lets authors open their own gate only where the repository allows it', async () => {
    const bound = await rig.reviewed(CHANGE, GATED);
    await rig.say(
      bound,
      'author',
      `/diffjury dismiss ${idOf(bound, 'total')}\n/diffjury override trust me\n/diffjury pause`,
    );
    expect([checkOf(bound), repliesOn(bound)]).toEqual([
      'failure',
      [expect.stringContaining('your own pull request')],
    ]);

    const free = await rig.reviewed(CHANGE, {
      '.github/diffjury.yml': 'fail_on: major\nauthors_can_dismiss: true',
    });
    await rig.say(free, 'author', '/diffjury ignore', threadAbout(free, 'total'));
    expect(checkOf(free)).toBe('success');
  });

  test('pauses and resumes', async () => {
    const pull = await rig.reviewed(CHANGE);
    await rig.say(pull, 'maintainer', '/diffjury pause');
    expect(await rig.callsDuring(() => rig.pushed(pull, unrelated()))).toBe(0);
    expect(checkOf(pull)).toBe('skipped');

    await rig.say(pull, 'maintainer', '/diffjury resume');
    expect([verdictOf(pull), checkOf(pull)]).toEqual([
      expect.stringContaining(pull.head.slice(0, 7)),
      'neutral',
    ]);
  });

  test('asks for a review, which reuses stored results unless it is full', async () => {
    const pull = await rig.reviewed(CHANGE, { '.github/diffjury.yml': 'trigger: request' });
    const review = (words: string): Promise<number> =>
      rig.callsDuring(() => rig.say(pull, 'maintainer', words));
    expect(checkOf(pull)).toBe('skipped');

    expect([
      await review('/diffjury review'),
      await review('/diffjury review'),
      await review('/diffjury review full'),
    ]).toEqual([6, 0, 6]);
    expect(threadsOf(pull)).toHaveLength(1);
  });
});

describe('learning', () => {
  test('is told to the reviewers of this repository alone, listed, and forgotten', async () => {
    const pull = await rig.reviewed(CHANGE);
    await rig.say(
      pull,
      'maintainer',
      '/diffjury remember prices are in cents\n\n/diffjury missed a.js:2 can overflow',
    );
    const prompts = async (work: () => Promise<unknown>): Promise<string> =>
      rig.app.model.calls
        .slice(-(await rig.callsDuring(work)))
        .map(({ text }) => text)
        .join('\n');

    expect(await prompts(() => rig.pushed(pull, unrelated()))).toMatch(
      /(?=.*prices are in cents).*can overflow/s,
    );
    expect(await prompts(() => rig.reviewed(CHANGE))).not.toContain('prices are in cents');

    await rig.say(pull, 'maintainer', '/diffjury forget');
    const [, id] =
      /`(\w{8})` rule: prices are in cents .*pull request 1/.exec(repliesOn(pull)[0] ?? '') ?? [];
    await rig.say(pull, 'maintainer', `/diffjury forget ${id}`);
    expect(await lessonsOf(pull)).toEqual(['missed: a.js:2 can overflow']);
    await rig.say(pull, 'maintainer', '/diffjury forget all');
    expect(await lessonsOf(pull)).toEqual([]);
  });

  test('holds back a rule that keeps being rejected, but never a critical finding', async () => {
    const planted = (name: string, severity = 'minor'): [string, string] => [
      `${name}.js`,
      source(fault({ name, severity, rule: 'off-by-one' })),
    ];
    const pull = await rig.reviewed({
      files: Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => planted(name))),
    });
    for (const { id } of threadsOf(pull)) pull.react(id, 'maintainer', '-1');
    await rig.pushed(pull, Object.fromEntries([planted('another'), planted('grave', 'critical')]));

    expect(verdictOf(pull)).toContain('1 open finding (1 critical)');
    expect(summaryOf(pull)).toContain('1 finding was held back');
  });
});

describe('a question', () => {
  test('gets one answer that was asked with the code, up to a cap for the thread', async () => {
    const pull = await rig.reviewed(CHANGE);
    const thread = threadAbout(pull, 'total');
    const first = await rig.say(pull, 'author', 'Why is this wrong?', thread);
    await rig.app.send(pull.commentEvent(first));
    expect(repliesOn(pull)).toEqual([expect.stringContaining('It is planted on that line.')]);
    expect(rig.app.model.calls.at(-1)?.text).toMatch(/fault\('total'.*Why is this wrong\?/s);

    for (const words of ['Really?', 'Are you sure?', 'Quite sure?'])
      await rig.say(pull, 'author', words, thread);
    expect(repliesOn(pull)).toHaveLength(3);
  });

  test.each([
    ['author', 'Thanks, I will mend it.'],
    ['author', '@maintainer is this right?'],
    ['visitor', 'Why?'],
    ['diffjury[bot]', 'Why?'],
  ])('by %s, typed as %j, gets none', async (login, body) => {
    const pull = await rig.reviewed(CHANGE);

    expect(await rig.callsDuring(() => rig.say(pull, login, body, threadAbout(pull, 'total')))).toBe(0);
    expect(repliesOn(pull)).toEqual([]);
  });
});
