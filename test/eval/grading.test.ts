import { readFile, writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import type { ModelCall, Reply } from '../stand-ins/model/index.js';
import { FINDING, LabelledShop, type Outcome } from './labelled-shop.js';

let shop: LabelledShop;
beforeAll(async () => void (shop = await LabelledShop.create()));
beforeEach(() => shop.configure(''));
afterAll(() => shop.remove());

/** Groups findings by their first word, which is also the grade. */
function gradeByWord({ text }: ModelCall): Reply {
  const found = [...text.matchAll(/^## (F\d+)\n> .*\n> ((\w+) \w+)/gm)];
  const problems = [...new Set(found.map(([, , words]) => words))].map((words) => ({
    findings: found.filter((each) => each[2] === words).map(([, id]) => id),
    reason: 'So the \u001b[31mcode says.',
    grade: words?.split(' ')[0],
  }));
  return { json: { problems } };
}

function review(name: string, said: string[], args: string[] = [], grader = gradeByWord): Promise<Outcome> {
  const findings = said.map((description) => ({ ...FINDING, description, confidence: 0.83 }));
  shop.model.script = (call) =>
    call.role === 'grader' ? grader(call) : { findings: call.text.includes('cart.rb') ? findings : [] };
  return shop.evaluate(
    [shop.faulty, shop.clean],
    ['--plain', '--output', shop.path(`${name}.json`), ...args],
  );
}

const compare = (names: string[], ...args: string[]): Promise<Outcome> =>
  shop.run(['compare', ...names.map((name) => shop.path(`${name}.json`)), ...args]);
const graderCalls = (): ModelCall[] => shop.model.calls.filter(({ role }) => role === 'grader');

const NOISY = ['worth_fixing sum one', 'worth_fixing sum two', 'trivial name', 'wrong nil'];
const TERSE = ['worth_fixing sum one', 'worth_fixing empty'];

describe('diffjury eval --grade', () => {
  it('grades with the repository tools, and saves the grades and their usage apart', async () => {
    const { exitCode, stdout } = await review('own', NOISY, ['--grade'], (call) =>
      call.toolResults.length === 0
        ? { toolCalls: [{ name: 'read_file', arguments: { path: 'cart.rb' } }] }
        : gradeByWord(call),
    );
    expect(exitCode).toBe(0);
    expect(graderCalls()[1]?.toolResults).toEqual([expect.stringContaining('prices.drop(1)')]);
    expect(graderCalls()[0]?.tools).not.toContain('run_analyzers');
    expect(stdout).toContain('| own | 4 | 1 | 25.0% (1 of 4) | 1 | 1, no known price |');
    expect(await shop.saved('own.json')).toMatchObject({
      summary: { usage: { calls: 2 } },
      grading: {
        cases: [
          { usage: { calls: 2 }, problems: ['trivial', 'worth_fixing', 'wrong'].map((grade) => ({ grade })) },
          { usage: { calls: 0 }, problems: [] },
        ],
      },
    });
  });

  it.each([
    [[['F1']], 'left out: F2'],
    [[['F1', 'F2', 'F9']], 'not among the findings: F9'],
    [[['F1', 'F2'], ['F2']], 'in more than one problem: F2'],
  ])('asks again after the groups %j', async (groups, complaint) => {
    const problems = groups.map((findings) => ({ findings, reason: 'So.', grade: 'wrong' }));
    const { stdout } = await review('again', TERSE, ['--grade'], (call) =>
      graderCalls().length === 1 ? { json: { problems } } : gradeByWord(call),
    );
    expect(graderCalls()[1]?.text).toContain(complaint);
    expect(stdout).toContain('| again | 2 | 2 |');
  });

  it('names a case that it could not grade, and grades it on --resume with no new review', async () => {
    const failed = await review('failed', TERSE, ['--grade'], () => ({ json: { problems: [] } }));
    expect(failed.exitCode).toBe(3);
    expect(failed.stdout).toMatch(/1 case counted[^]*Not graded: dropped-price: .*no usable answer/);

    const resumed = await review('failed', TERSE, ['--grade', '--resume']);
    expect([resumed.exitCode, shop.model.calls.map(({ role }) => role)]).toEqual([0, ['grader']]);
    expect(resumed.stdout).toContain('| failed | 2 | 2 |');
  });

  it('leaves a diff that does not fit to the tools, and says so', async () => {
    const head = await shop.repository.commit({ 'long.rb': 'puts prices.sum\n'.repeat(2000) });
    await shop.evaluate([{ ...shop.faulty, head }], ['--plain', '--output', shop.path('long.json')]);
    await shop.configure('models: { scripted: { context_window: 16000 } }');
    const { stdout } = await compare(['long', 'long'], '--grade');
    expect(graderCalls()[0]?.text).toMatch(/## cart\.rb[^]*get_diff \(data\)\n\n> long\.rb/);
    expect(stdout).toContain('no room for the diff of 1 file');
  });
});

describe('diffjury eval compare', () => {
  beforeAll(async () => {
    await shop.configure('');
    await review('noisy', NOISY, ['--grade']);
    await review('terse', TERSE, ['--grade']);
  });
  beforeEach(() => void (shop.model.script = gradeByWord));

  it('pools graded runs by itself, in one blind conversation that their order does not change', async () => {
    const { stdout } = await compare(['noisy', 'terse']);
    expect(stdout).toContain('| noisy | 4 | 1 | 25.0% (1 of 4) | 1 |');
    expect(stdout).toContain('| terse | 2 | 2 | 100.0% (2 of 2) | 0 |');
    expect(stdout).toMatch(/in comments +50\.0% \(1 of 2\) +100\.0% \(2 of 2\)/);
    expect(stdout).toContain('pooled and blind');

    const texts = shop.model.calls.map(({ text }) => text);
    expect(texts.map((text) => text.match(/^## F\d/gm)?.length)).toEqual([5]);
    expect(texts[0]?.split('# The title')[1]).not.toMatch(
      /noisy|terse|plain|correctness|major|0\.83|Zebra|dropped-price|Sum them all/,
    );
    await compare(['terse', 'noisy', 'terse']);
    expect(shop.model.calls.map(({ text }) => text)).toEqual(texts);
  });

  it('keeps and lists the pooled grades, and overwrites no evaluation with them', async () => {
    const output = ['--output', shop.path('pool.json')];
    const { stdout } = await compare(['noisy', 'terse'], ...output, '--verbose');
    expect(stdout).toMatch(/worth_fixing\. So the .*\n {2}cart\.rb:2 \[noisy; terse\] worth_fixing sum one/);
    expect(stdout).not.toContain('\u001b');
    expect(await readFile(shop.path('pool.json'), 'utf8')).toMatch(
      /"grade": "wrong",\s+"reason": "So the[^]*"wrong nil",\s+"raised_by": \[\s+{\s+"run": "noisy"/,
    );

    expect((await compare(['noisy', 'terse'], ...output, '--resume')).stdout).toContain('(1 of 2)');
    expect(shop.model.calls).toEqual([]);
    expect((await compare(['noisy', 'terse'], ...output, '--no-model')).stderr).toContain('would be lost');
    const { stderr } = await compare(['noisy', 'terse'], '--output', shop.path('noisy.json'));
    expect(stderr).toContain('is not a saved comparison');
  });

  it('uses their own grades with no model, and says that they were not pooled', async () => {
    await shop.configure('', { OPENAI_BASE_URL: '', DIFFJURY_MODEL: '' });
    const { exitCode, stdout } = await compare(['noisy', 'terse']);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/\| noisy \| 4 \| 1 \|[^]*Not pooled: .*needs a model/);
    expect(stdout).not.toContain("The pool's");
    expect((await compare(['noisy', 'terse'], '--grade')).exitCode).toBe(2);
    expect((await compare(['noisy', 'terse', 'noisy'], '--fail-on-regression')).exitCode).toBe(2);
  });

  it('exits with 3 when a pooled case could not be graded', async () => {
    shop.model.script = () => ({ text: 'Perhaps.' });
    expect(await compare(['noisy', 'terse'])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('Not graded: dropped-price'),
    });
  });

  it('opens and pools results from before there were notes and grades', async () => {
    const newer = new Set(['source', 'large_price', 'grading', 'plain', 'editor', 'calls_in_a_row']);
    const saved = await shop.saved('noisy.json');
    await writeFile(
      shop.path('old.json'),
      JSON.stringify(saved, (key, value: unknown) => (newer.has(key) ? undefined : value)),
    );
    expect((await compare(['old', 'terse'])).stdout).toMatch(/^2 cases compared[^]*\| old \| 4 \| - \| - \|/);
    expect(shop.model.calls).toEqual([]);
    expect((await compare(['old', 'terse'], '--grade')).stdout).toContain('| old | 4 | 1 |');

    expect((await compare(['old', 'old'], '--grade')).stderr).toContain('--cases FILE --repos DIR');
    const where = ['--cases', shop.path('cases.jsonl'), '--repos', shop.path('.')];
    const { stdout } = await compare(['old', 'old'], '--grade', ...where, '--format', 'json');
    expect(JSON.parse(stdout)).toMatchObject({ p_value: 1, pooled: true, pool_worth_fixing: 1 });
  });
});
