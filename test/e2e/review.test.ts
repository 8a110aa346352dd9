import { describe, expect, test } from '@jest/globals';
import { TOKEN } from '../api/shop.js';
import { OVERVIEW } from '../support/editor.js';
import { fault, filler, findsPlanted, source } from '../support/planted.js';
import { checkOf, GATED, summaryOf, threadsOf, useDeployment, verdictOf } from './rig.js';

const rig = useDeployment({ operator: { accounts: ['Acme'] } });

const BASE = { 'cart.js': source(filler(60)) };
const CHANGE = {
  'cart.js': source(filler(60).toSpliced(40, 0, fault({ name: 'total' }))),
  'query.js': source(
    filler(2, 'part'),
    fault({ name: 'injection', category: 'security', severity: 'critical' }),
  ),
};

describe('a pull request', () => {
  test('is read by five reviewers at once, and gets one summary and one review on the right lines', async () => {
    // No reviewer is answered until all five have asked.
    const waiting = new Set(['security', 'performance', 'style', 'test', 'correctness']);
    let release = (): void => undefined;
    const allAsked = new Promise<void>((resolve) => (release = resolve));
    rig.app.model.script = async (call) => {
      if (waiting.delete(call.role) && waiting.size === 0) release();
      await allAsked;
      return findsPlanted(call);
    };
    const pull = await rig.reviewed({ files: CHANGE }, BASE);

    expect(rig.app.model.maxInFlight).toBeGreaterThanOrEqual(5);
    expect(verdictOf(pull)).toBe(
      `**diffjury: 2 findings (1 critical, 1 major)** at \`${pull.head.slice(0, 7)}\``,
    );
    expect(summaryOf(pull)).toContain(`${pull.repository.htmlUrl}/blob/${pull.head}/cart.js#L41`);
    expect(pull.reviews.map(({ state, commit_id }) => [state, commit_id])).toEqual([
      ['COMMENTED', pull.head],
    ]);
    expect(pull.reviewComments.map(({ path, line, side }) => [path, line, side])).toEqual([
      ['query.js', 3, 'RIGHT'],
      ['cart.js', 41, 'RIGHT'],
    ]);
    expect(pull.checkRuns().map(({ conclusion }) => conclusion)).toEqual(['neutral']);
  });

  test('is published as partial when one reviewer fails', async () => {
    rig.app.model.script = (call) =>
      call.role === 'security' ? { text: 'Looks fine.' } : findsPlanted(call);
    const pull = await rig.reviewed({ files: CHANGE }, BASE);

    expect(verdictOf(pull)).toContain('partial review, with 1 finding');
    expect(summaryOf(pull)).toContain('not reviewed for security');
    expect(threadsOf(pull).map(({ path }) => path)).toEqual(['cart.js']);
  });

  test('that is clean gets three lines and a green check', async () => {
    const pull = await rig.reviewed({ files: { 'cart.js': source(filler(61)) } }, BASE);

    const shown = summaryOf(pull)
      .split('\n')
      .filter((line) => line && !line.startsWith('<!--'));
    expect(shown).toEqual([
      expect.stringContaining('no findings'),
      expect.stringContaining(OVERVIEW),
      expect.stringContaining('1 file reviewed'),
    ]);
    expect([pull.reviews, checkOf(pull)]).toEqual([[], 'success']);
  });

  test('is not reviewed again for a redelivery, or for another webhook about the same head', async () => {
    const pull = await (await rig.app.newRepository(BASE)).openPull({ files: CHANGE });
    const opened = pull.event('opened');
    await rig.app.send(opened, opened);
    const summary = summaryOf(pull);

    expect(await rig.callsDuring(() => rig.app.send(opened, pull.event('reopened')))).toBe(0);
    expect([summaryOf(pull), pull.reviews.length, pull.checkRuns().length]).toEqual([summary, 1, 1]);
  });

  test('is left alone when its webhook has a bad signature', async () => {
    const pull = await (await rig.app.newRepository(BASE)).openPull({ files: CHANGE });

    expect(await rig.app.github.deliver(pull.event('opened'), { secret: 'another' })).toBe(400);
    await rig.app.settle();
    expect([pull.summaries(), pull.checkRuns(), rig.app.model.calls]).toEqual([[], [], []]);
  });

  test('is left alone when its account is not served', async () => {
    const repository = await rig.app.github.createRepository({
      owner: 'stranger',
      name: 'shop',
      files: BASE,
    });
    const pull = await repository.openPull({ files: CHANGE });
    await rig.app.send(pull.event('opened'));

    expect([pull.summaries(), pull.checkRuns()]).toEqual([[], []]);
  });

  test('shows no credential to a model, a log, Redis or a comment', async () => {
    const files = { 'client.js': source('// @generated', `export const token = '${TOKEN}';`) };
    const pull = await rig.reviewed({ files, title: `Use ${TOKEN}`, body: `The token is ${TOKEN}` });
    await rig.say(pull, 'maintainer', `/diffjury remember never commit ${TOKEN}`);

    expect(verdictOf(pull)).toContain('1 critical');
    const { github, model, processes } = rig.app;
    const exported = await rig.app.run(['data', 'export']);
    expect(exported.stdout).toContain('never commit');
    const ours = [
      model.calls,
      processes[0]?.lines,
      exported.stdout,
      pull.summaries(),
      pull.reviewComments.map(({ body }) => body),
      pull.checkRuns(),
    ];
    for (const secret of [TOKEN, ...github.tokens]) expect(JSON.stringify(ours)).not.toContain(secret);
  });

  test('with no common ancestor fails visibly, and holds a gate shut', async () => {
    const repository = await rig.app.newRepository(GATED);
    const orphan = await repository.work.git('commit-tree', '-m', 'Unrelated', 'HEAD^{tree}');
    const pull = await repository.openPull({ head: orphan });
    await rig.app.send(pull.event('opened'));

    expect(verdictOf(pull)).toContain('review failed');
    expect(summaryOf(pull)).toContain('no common ancestor');
    expect([checkOf(pull), rig.app.model.calls]).toEqual(['failure', []]);
  });

  test('is reviewed without the commits that its base has gained since', async () => {
    const repository = await rig.app.newRepository(BASE);
    const pull = await repository.openPull({ files: CHANGE });
    await repository.commitToDefault({ 'later.js': source(fault({ name: 'later' })) });
    await rig.app.send(pull.event('opened'));

    expect(summaryOf(pull)).toContain('2 files reviewed');
    expect(summaryOf(pull)).not.toContain('later');
  });

  test('brings the issues that it links to the reviewers', async () => {
    const repository = await rig.app.newRepository(BASE);
    const issue = repository.createIssue({ title: 'Totals are short', body: 'By exactly one item.' });
    const pull = await repository.openPull({ files: CHANGE, body: `Closes #${issue.number}` });
    await rig.app.send(pull.event('opened'));

    expect(rig.app.model.calls[0]?.text).toContain('By exactly one item.');
  });
});

describe('skipping', () => {
  test('a draft waits until it is ready', async () => {
    const pull = await rig.reviewed({ files: CHANGE, draft: true }, BASE);
    expect([checkOf(pull), pull.summaries(), rig.app.model.calls]).toEqual(['skipped', [], []]);

    pull.draft = false;
    await rig.app.send(pull.event('ready_for_review'));
    expect([checkOf(pull), pull.reviews.length]).toEqual(['neutral', 1]);
  });

  test("a dependency bot's change is reviewed only where the repository asks", async () => {
    const change = { files: CHANGE, author: 'dependabot[bot]' };

    expect(checkOf(await rig.reviewed(change))).toBe('skipped');
    expect(checkOf(await rig.reviewed(change, { '.github/diffjury.yml': 'review_bots: true' }))).toBe(
      'neutral',
    );
  });

  test('a repository can review by label', async () => {
    const pull = await rig.reviewed({ files: CHANGE }, { '.github/diffjury.yml': 'trigger: label' });
    expect(checkOf(pull)).toBe('skipped');

    pull.labels.push('Diffjury');
    await rig.app.send(pull.event('labeled', { label: { name: 'Diffjury' } }));
    expect(verdictOf(pull)).toContain('2 findings');
  });
});

describe('configuration', () => {
  test('comes from the default branch, not from the change', async () => {
    const pull = await rig.reviewed(
      { files: { ...CHANGE, '.github/diffjury.yml': 'ignore: ["**"]' } },
      GATED,
    );

    expect([threadsOf(pull).length, checkOf(pull)]).toEqual([2, 'failure']);
  });

  test('that is invalid is named, with its line, and the review goes on', async () => {
    const pull = await rig.reviewed({ files: CHANGE }, { '.github/diffjury.yml': '# Ours\nfail_on: huge\n' });

    expect(summaryOf(pull)).toMatch(/diffjury\.yml is invalid.*line 2/);
    expect(threadsOf(pull)).toHaveLength(2);
  });

  test('keeps its gate through a slip in another key', async () => {
    const pull = await rig.reviewed(
      { files: CHANGE },
      { '.github/diffjury.yml': 'fail_on: major\nignor: []' },
    );

    expect([summaryOf(pull), checkOf(pull)]).toEqual([expect.stringContaining('unknown key'), 'failure']);
  });

  test("falls back to the organisation's", async () => {
    const repository = await rig.app.newRepository(BASE);
    const { installationId } = repository;
    await rig.app.github.createRepository({ name: '.github', files: GATED, installationId });
    const pull = await repository.openPull({ files: CHANGE });
    await rig.app.send(pull.event('opened'));

    expect(checkOf(pull)).toBe('failure');
  });
});

describe('a fork', () => {
  test.each([true, 'deleted'] as const)('by an outsider (%s) gets the analyzers alone', async (fork) => {
    const pull = await rig.reviewed({ files: CHANGE, fork, author: 'visitor' }, GATED);

    expect(summaryOf(pull)).toContain('only the analyzers ran. A maintainer can comment `/diffjury review`');
    expect([rig.app.model.calls, checkOf(pull)]).toEqual([[], 'failure']);
  });

  test('is read by the models once a maintainer asks, and only at that commit', async () => {
    const pull = await rig.reviewed({ files: CHANGE, fork: true, author: 'visitor' });
    expect(await rig.callsDuring(() => rig.say(pull, 'visitor', '/diffjury review'))).toBe(0);

    await rig.say(pull, 'maintainer', '/diffjury review');
    expect(verdictOf(pull)).toContain('2 findings');
    expect(await rig.callsDuring(() => rig.pushed(pull, { 'more.js': source(filler(3)) }))).toBe(0);
    expect(verdictOf(pull)).toContain('2 findings');
  });

  test('by someone with write access is reviewed in full', async () => {
    expect(threadsOf(await rig.reviewed({ files: CHANGE, fork: true }))).toHaveLength(2);
  });
});
