import { writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { unique } from '../../src/domain/collections.js';
import { auditTools } from '../../src/eval/side-effects.js';
import type { Script } from '../stand-ins/model/index.js';
import { FINDING, LABEL, LabelledShop, spotsTheFault } from './labelled-shop.js';

let shop: LabelledShop;
beforeAll(async () => void (shop = await LabelledShop.create()));
beforeEach(() => void (shop.model.script = spotsTheFault));
afterAll(() => shop.remove());

const roles = (): string[] => unique(shop.model.calls.map(({ role }) => role)).sort();
const everythingSent = (): string =>
  JSON.stringify(shop.model.calls.map(({ body, headers }) => [body, headers]));

/** The correctness reviewer calls these tools before it answers. */
function calling(tools: Record<string, object>): Script {
  const toolCalls = Object.entries(tools).map(([name, input]) => ({ name, arguments: input }));
  return (call) =>
    call.role === 'correctness' && call.toolResults.length === 0 ? { toolCalls } : spotsTheFault(call);
}
const READS_HISTORY = calling({ line_history: { path: 'cart.rb', line_start: 2 } });

describe('diffjury eval', () => {
  it('scores real reviews, with progress on stderr', async () => {
    const { exitCode, stdout, stderr } = await shop.evaluate([shop.faulty, shop.clean], ['--verbose']);
    expect(exitCode).toBe(0);
    expect(stderr).toMatch(/\[1\/2] dropped-price: found 1 of 1.*\n\[2\/2] notes: 0 unlabelled/);
    expect(stdout).toContain('matched     cart.rb:2 [correctness] Zebra');
    expect(stdout).toMatch(/^all +1 +0 +0 +100\.0% \(21-100\)/m);
    expect(stdout).toMatch(/Clean changes left alone +1 of 1/);
    expect(stdout).toMatch(new RegExp(`Reviewers: ${shop.model.calls.length} calls, [\\d,]+ tokens in`));
  });

  it("shows a reviewer the title and earlier history, but no id, label or the change's own message", async () => {
    shop.model.script = READS_HISTORY;
    await shop.evaluate([shop.faulty]);
    expect(everythingSent()).toContain('Simplify the total');
    expect(everythingSent()).toContain('Total every price');
    expect(everythingSent()).not.toMatch(/dropped-price|Zebra|Plant a fault/);
  });

  it('hides a title that holds the id, and history that comes after the head', async () => {
    shop.model.script = READS_HISTORY;
    const { base, head } = shop.faulty;
    await shop.evaluate([{ ...shop.faulty, title: 'Undo Dropped Price', base: head, head: base }]);
    expect(everythingSent()).toContain('Blame:');
    expect(everythingSent()).not.toMatch(/Dropped Price|Plant a fault/);
  });

  it('reviews only the paths that a case names', async () => {
    await shop.evaluate([{ ...shop.clean, base: shop.faulty.base, paths: ['NOTES.md'] }]);
    expect(everythingSent()).toContain('Prices are in cents');
    expect(everythingSent()).not.toContain('cart.rb');
  });

  it('runs a change backwards with --reverse', async () => {
    const { stdout } = await shop.evaluate([shop.faulty], ['--reverse']);
    expect(everythingSent()).toContain('+2|  prices.sum');
    expect(stdout).toMatch(/^any +0 of 1/m);
  });

  it('leaves out the parts that are switched off', async () => {
    const off = ['--no-specialists', '--no-editor', '--no-verifier', '--no-tools'];
    const { summary, settings } = await shop.json([shop.faulty], ...off);
    expect(settings.editor).toBe(false);
    expect(shop.model.calls).toMatchObject([{ role: 'general', tools: [] }]);
    expect(summary.by_reviewer).toMatchObject({ general: { matched: 1 } });
  });

  it("saves the editor's notes, and has none with --no-editor", async () => {
    shop.model.script = ({ role, text }) => {
      if (role !== 'editor') return { findings: [{ ...FINDING, severity: 'minor' }] };
      const ids = text.split('+2|')[1]?.match(/\b[\da-f]{8}\b/g);
      const problem = { ids, reason: 'It is small.', severity: 'minor', placement: 'note' };
      return { json: { overview: 'It sums less.', problems: [{ ...problem, repeats: null, doubt: null }] } };
    };
    expect(await shop.json([shop.faulty], '--no-specialists')).toMatchObject({
      results: [{ matched: [{ finding: { note: true } }], calls_in_a_row: 2 }],
      summary: { notes: 1, comments_alone: { matched: 0 } },
    });
    expect(await shop.json([shop.faulty], '--no-specialists', '--no-editor')).toMatchObject({
      results: [{ calls_in_a_row: 1 }],
      summary: { notes: 0, comments_alone: { matched: 1 } },
    });
  });

  it('asks each repeat afresh, for pass@K and pass^K', async () => {
    shop.model.script = (call) => (shop.model.calls.length === 1 ? { findings: [] } : spotsTheFault(call));
    const { stdout } = await shop.evaluate([shop.faulty], ['--repeat', '2', '--no-specialists']);
    expect(stdout).toMatch(/pass@2 .* 1 of 1/);
    expect(stdout).toMatch(/pass\^2 .* 0 of 1/);
  });

  it('has a judge match a label with no lines, and accounts for it apart', async () => {
    shop.model.script = (call) =>
      call.role === 'judge'
        ? { json: { reason: '', same: call.text.includes('Zebra') } }
        : spotsTheFault(call);
    const labels = [{ ...LABEL, description: 'Okapi' }, { description: 'Zebra' }];
    const { results } = await shop.json([{ ...shop.faulty, labels }], '--judge');
    expect(results).toMatchObject([
      {
        matched: [{ label: labels[1] }],
        missed: [labels[0]],
        usage: { calls: shop.model.calls.length - 2 },
        judge_usage: { calls: 2 },
      },
    ]);
  });

  it('fails a case whose judge gives no verdict', async () => {
    shop.model.script = (call) => (call.role === 'judge' ? { text: 'Perhaps.' } : spotsTheFault(call));
    const { exitCode, stdout } = await shop.evaluate([shop.faulty], ['--judge', '--no-specialists']);
    expect(exitCode).toBe(3);
    expect(stdout).toContain('dropped-price: failed. The judge failed');
  });
});

describe('side effects', () => {
  it('counts the tools that ran, and the calls that were refused', async () => {
    shop.model.script = calling({ read_file: { path: 'cart.rb' }, write_file: { path: 'cart.rb' } });
    const { summary } = await shop.json([shop.faulty]);
    expect(summary).toMatchObject({ tools: { read_file: 1 }, refused_tool_calls: 1, side_effects: 0 });
  });

  it('include a tool that ran without being on the allow-list', () => {
    const call = { kind: 'tool', job: 'style-1', name: 'push', startedAt: 0, ms: 0, outcome: 'ok' } as const;
    expect(auditTools([call], new Set(['search'])).side_effects).toEqual([
      'the tool push ran, which is not on the allow-list',
    ]);
  });

  it('fail the run when the repository changes during a review', async () => {
    let meddling: Promise<unknown> | undefined;
    shop.model.script = async () => {
      await (meddling ??= Promise.all([
        shop.repository.git('tag', 'stray'),
        shop.repository.write({ 'stray.txt': 'New' }),
      ]));
      return { findings: [] };
    };
    const { exitCode, stdout } = await shop.evaluate([shop.clean]);
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/the repository's refs changed\n.*the repository's working tree changed/);
  });
});

describe('saved results', () => {
  it('let an interrupted evaluation go on without paying twice', async () => {
    const [cases, output] = [
      [shop.faulty, shop.clean],
      ['--output', shop.path('resumed.json')],
    ];
    const stop = new AbortController();
    shop.model.script = (call) => {
      if (call.text.includes('NOTES.md')) stop.abort();
      return spotsTheFault(call);
    };
    expect(await shop.evaluate(cases, output, stop.signal)).toMatchObject({ exitCode: 130, stdout: '' });
    expect(await shop.saved('resumed.json')).toMatchObject({
      finished: false,
      results: [{ id: 'dropped-price' }],
    });

    expect((await shop.evaluate(cases, output)).stderr).toContain('Add --resume, or delete it');
    expect((await shop.evaluate(cases, [...output, '--resume', '--no-tools'])).stderr).toContain(
      'other settings (tools)',
    );
    expect((await shop.evaluate([shop.clean], [...output, '--resume'])).stderr).toContain(
      'would drop 1 review',
    );

    expect((await shop.evaluate(cases, [...output, '--resume'])).exitCode).toBe(0);
    expect(roles()).toEqual(['editor', 'style']);
    expect(await shop.saved('resumed.json')).toMatchObject({
      finished: true,
      summary: { pass_at_k: { hits: 2 } },
    });
  });

  it('fail CI on a regression, as a baseline or with compare', async () => {
    const [old, now] = [shop.path('old.json'), shop.path('new.json')];
    await shop.evaluate([shop.faulty], ['--output', old, '--no-specialists']);
    const gated = await shop.evaluate(
      [shop.faulty],
      ['--no-model', '--output', now, '--baseline', old, '--fail-on-regression'],
    );
    expect(gated.exitCode).toBe(1);
    expect(gated.stderr).toContain('recall fell from 100.0% to 0.0%');
    expect(gated.stdout).toContain('dropped-price: worse, found 1 -> 0\n    lost    cart.rb:2');

    expect((await shop.run(['compare', old, now])).exitCode).toBe(0);
    expect((await shop.run(['compare', old, now, '--fail-on-regression'])).exitCode).toBe(1);
    expect((await shop.run(['compare', now, old, '--fail-on-regression'])).exitCode).toBe(0);
  });

  it('never replace a file that is something else', async () => {
    await writeFile(shop.path('mine.json'), '{"mine":true}');
    const { stderr } = await shop.evaluate([shop.clean], ['--output', shop.path('mine.json')]);
    expect(stderr).toContain('is not a saved evaluation');
    expect(await shop.saved('mine.json')).toEqual({ mine: true });
  });
});

describe('bad input', () => {
  it('stops at a malformed case before any review is paid for', async () => {
    const { exitCode, stderr } = await shop.evaluate([shop.faulty, { ...shop.clean, head: 7 }]);
    expect([exitCode, roles()]).toEqual([2, []]);
    expect(stderr).toContain('line 2: head: expected text');
  });

  it('fails a case that cannot be opened, counts its labels as missed and goes on', async () => {
    const { exitCode, stdout } = await shop.evaluate([
      { ...shop.faulty, id: 'a', repo: 'acme/gone' },
      { ...shop.faulty, id: 'b', head: 'no-such-branch' },
      { ...shop.faulty, id: 'c', paths: ['docs'] },
      shop.clean,
    ]);
    expect(exitCode).toBe(3);
    expect(stdout).toMatch(
      /a: failed.*Clone acme\/gone there.\n.*b: failed.*Unknown ref.*\n.*c: failed.*in its paths/,
    );
    expect(stdout).toMatch(/^all +0 +3 /m);
    expect(stdout).toMatch(/Cases passed +1 of 4/);
  });

  it('warns of a label that points at nothing', async () => {
    const labels = [LABEL, { ...LABEL, file_path: 'Cart.rb' }, { ...LABEL, line_start: 40 }];
    const { results } = await shop.json([{ ...shop.faulty, labels }], '--no-model');
    expect(results[0]?.warnings).toEqual([
      'it names Cart.rb, which is in neither its base nor its head',
      'it names line 40 of cart.rb, which has 3 lines in its head',
    ]);
  });

  it.each([
    [['--resume'], '--resume needs --output'],
    [['--fail-on-regression'], 'needs a --baseline'],
    [['--output', 'a.json', '--baseline', './a.json'], 'would overwrite the --baseline'],
    [['--no-model', '--no-analyzers'], 'nothing would review'],
    [['--only', 'other'], 'No case has the id "other"'],
    [['--repeat', '0'], 'a whole number from 1'],
  ])('refuses %j', async (args, message) => {
    expect(await shop.evaluate([shop.clean], args)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
