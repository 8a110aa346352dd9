import { beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { SEVERITIES } from '../../src/domain/finding.js';
import { toReport } from '../../src/domain/groups.js';
import type { LocalChange } from '../../src/git/local.js';
import { traceText } from '../../src/render/trace.js';
import type { Reply, Script } from '../stand-ins/model/index.js';
import { CHANGES_NOTHING, decides, OVERVIEW } from '../support/editor.js';
import { byRole, CONFIRMED, filler, httpError, lines, SKIPS_FIRST, tokenEndingIn } from './orders.js';
import { pushes } from './pushes.js';
import { type Outcome, Rig, type Setting } from './rig.js';

const rig = new Rig();
const FILES = { 'a.rb': lines(...filler(9, 'a')), 'b.rb': lines(...filler(9, 'b')) };
let change: LocalChange;

beforeAll(async () => {
  change = await rig.change({ 'README.md': 'Orders\n' }, FILES);
});

/** A finding at a place such as `a3`, which is its title too. */
function at(place: string, severity: string, more: object = {}): object {
  const [file, line] = [place.slice(0, 1), Number(place.slice(1))];
  const words = { title: `Fault ${place}`, description: `Something is wrong at ${place}.` };
  return {
    ...SKIPS_FIRST,
    ...words,
    file_path: `${file}.rb`,
    line_start: line,
    quote: `${file}_${line} =`,
    severity,
    ...more,
  };
}

function edit(
  findings: object[],
  editor: Script | Reply,
  more: Setting & { verifier?: Script | Reply } = {},
): Promise<Outcome> {
  const { verifier = CONFIRMED, ...setting } = more;
  return rig.review(change, { ...setting, script: byRole({ correctness: { findings }, editor, verifier }) });
}

const titles = (findings: { title?: string }[]): string[] =>
  findings.map(({ title = '' }) => title.slice(-2));
const callsBy = ({ calls }: Outcome, role: string): Outcome['calls'] =>
  calls.filter((call) => call.role === role);
const REFUTED: Reply = { json: { verdict: 'refuted', reason: 'It is guarded.', quote: 'a_9 = run(9)' } };

describe('the editor', () => {
  test('joins, corrects and sorts in one call, which shows it the change and every finding', async () => {
    const review = await edit(
      [at('a1', 'major'), at('b2', 'minor'), at('a5', 'major'), at('b7', 'minor')],
      decides(
        { of: ['a1', 'b2'], severity: 'minor' },
        { of: ['a5'], severity: 'minor' },
        { of: ['b7'], placement: 'note', reason: 'Nobody would notice.' },
      ),
    );
    expect(toReport(review)).toMatchObject({
      overview: OVERVIEW,
      findings: [
        { title: 'Fault a1', severity: 'major', also_at: [{ file_path: 'b.rb', line_start: 2 }] },
        { title: 'Fault a5', severity: 'minor', also_at: [] },
      ],
      notes: [{ title: 'Fault b7' }],
    });
    expect(JSON.stringify(toReport(review))).not.toContain('"editing"');
    expect(callsBy(review, 'editor')).toMatchObject([
      { text: expect.stringMatching(/a_9 = .*b_9 = /s), tools: [] },
    ]);
    expect(traceText(review)).toMatch(/"Fault b7": note: Nobody would notice/);
  });

  test('keeps apart two problems of one rule in one file, each with its own words', async () => {
    const review = await edit(
      [at('a1', 'minor'), at('a5', 'minor')],
      decides({ of: ['a1'] }, { of: ['a5'] }),
    );
    expect(titles(toReport(review).findings)).toEqual(['a1', 'a5']);
  });

  test.each<[string, Script | Reply, RegExp[]]>([
    ['leaves everything out', CHANGES_NOTHING, []],
    [
      'invents a finding',
      { json: { problems: [{ ids: ['0badc0de'], ...at('a9', 'critical'), reason: 'New.' }, 7] } },
      [],
    ],
    ['gives no reason for its notes', decides({ of: ['a1'], placement: 'note', reason: null }), []],
    ['answers in prose', { text: 'Looks good to me.' }, [/the editor failed: .*no usable answer/]],
    ['is refused', httpError(401, 'No'), [/the editor failed/]],
  ])('that %s changes nothing', async (_, editor, notices) => {
    const review = await edit([at('a1', 'major'), at('b2', 'minor')], editor);
    expect(review).toMatchObject({
      status: 'complete',
      findings: [{ title: 'Fault a1', severity: 'major' }, { title: 'Fault b2' }],
      notes: [],
      notices: notices.map((notice) => expect.stringMatching(notice)),
    });
  });

  test.each([
    ['a critical finding', 'critical', {}],
    ['what fail_on blocks', 'minor', { fail_on: 'minor' }],
    ['what counts toward a risk that blocks', 'major', { fail_on_risk: 10 }],
  ])('cannot play down %s', async (_, severity, config) => {
    const editor = decides({ of: ['a1'], placement: 'note', severity: 'info' });
    expect(await edit([at('a1', severity)], editor, { config })).toMatchObject({
      findings: [{ severity }],
      notes: [],
    });
  });

  test('cannot play down a secret, nor put it behind another finding', async () => {
    const leaky = await rig.change(
      { 'README.md': 'Orders\n' },
      { ...FILES, 'key.rb': `KEY = "${tokenEndingIn('x')}"\n` },
    );
    const editor: Script = ({ text }) => {
      const ids = [...text.matchAll(/^## (\w{8}):/gm)].map(([, id]) => id);
      return {
        json: { problems: [{ ids: ids, reason: 'Fine.', placement: 'note', severity: 'info' }] },
      };
    };
    const { findings } = await rig.review(leaky, {
      script: byRole({ correctness: { findings: [at('a1', 'critical', { confidence: 1 })] }, editor }),
    });
    expect(findings.map(({ file_path }) => file_path)).toContain('key.rb');
    expect(JSON.stringify(findings)).toContain('Fault a1');
  });

  test('that joins unrelated findings hides no serious one', async () => {
    const { findings } = await edit(
      [at('a1', 'minor'), at('a5', 'critical'), at('b2', 'critical')],
      decides({ of: ['a1', 'a5', 'b2'] }),
    );
    expect(findings).toMatchObject([
      { title: 'Fault a5', severity: 'critical', description: expect.stringContaining('`b.rb:2`: Fault b2') },
    ]);
  });

  test('lets the gravest finding speak, and names a major that it would otherwise hide', async () => {
    const wipes = at('b2', 'major', { title: 'Wipes all rows', description: 'Every order gets deleted.' });
    const { findings } = await edit(
      [at('a1', 'minor'), at('a5', 'major'), wipes],
      decides({ of: ['a1', 'a5', 'Wipes'] }),
    );
    expect(findings).toMatchObject([
      { title: 'Fault a5', description: expect.stringContaining('Wipes all rows') },
    ]);
  });

  test('makes a note of what it lowers past min_severity', async () => {
    const review = await edit([at('a1', 'major')], decides({ of: ['a1'], severity: 'info' }), {
      config: { min_severity: 'minor' },
    });
    expect(review).toMatchObject({ findings: [], notes: [{ severity: 'minor' }] });
  });

  test('whatever it answers, every finding is accounted for, and the gate and the risk hold', async () => {
    const places = ['a1', 'a3', 'a5', 'b2', 'b4', 'b6'];
    const raised = places.map((place, index) => at(place, SEVERITIES[index % 4] ?? ''));
    const setting = {
      engine: await rig.engine(),
      config: {
        fail_on: 'major',
        reviewers: { security: false, performance: false, test: false, style: false },
      },
    };
    const unedited = await edit(raised, CHANGES_NOTHING, setting);
    const verdict = fc.record({
      of: fc.shuffledSubarray([...places, 'c0ffee00']),
      placement: fc.constantFrom('note', 'comment', 'drop'),
      severity: fc.constantFrom(...SEVERITIES, 'none'),
      repeats: fc.constantFrom(undefined, ...places),
    });
    await fc.assert(
      fc.asyncProperty(fc.array(verdict, { maxLength: 5 }), async (verdicts) => {
        const { findings, notes, risk } = await edit(raised, decides(...verdicts), setting);
        const covered = [...findings, ...notes].flatMap((finding) => [finding, ...finding.also_at]);
        expect(covered.map(({ file_path, line_start }) => `${file_path[0]}${line_start}`).sort()).toEqual(
          places,
        );
        const blocking = findings.filter(({ severity }) => ['critical', 'major'].includes(severity));
        for (const place of ['a1', 'a3', 'b4', 'b6'])
          expect(JSON.stringify(blocking)).toContain(`Fault ${place}`);
        expect(notes.filter(({ severity }) => ['critical', 'major'].includes(severity))).toEqual([]);
        expect(risk?.score).toBe(unedited.risk?.score);
      }),
      { seed: 10, numRuns: 30 },
    );
  });

  test('with no findings writes the overview on the small model, unless that is switched off', async () => {
    const env = { DIFFJURY_MODEL: 'large', DIFFJURY_SMALL_MODEL: 'small' };
    const review = await edit([], CHANGES_NOTHING, { env });
    expect([review.overview, callsBy(review, 'editor').map(({ model }) => model)]).toEqual([
      OVERVIEW,
      ['small'],
    ]);

    const config = { overview: false };
    expect(callsBy(await edit([], CHANGES_NOTHING, { config }), 'editor')).toEqual([]);
    expect((await edit([at('a1', 'minor')], CHANGES_NOTHING, { config })).overview).toBeUndefined();
  });

  test('is not called when it is switched off, or when no reviewer answered', async () => {
    expect(
      callsBy(await edit([at('a1', 'minor')], CHANGES_NOTHING, { operator: { editor: false } }), 'editor'),
    ).toEqual([]);
    expect(callsBy(await rig.review(change, { script: () => httpError(401, 'No') }), 'editor')).toEqual([]);
  });

  test('works beside a custom reviewer of its name', async () => {
    const script: Script = (call) =>
      call.text.includes('Mind the prose.') ? { findings: [at('a1', 'minor')] } : byRole({})(call);
    const config = { custom_reviewers: [{ name: 'editor', prompt: 'Mind the prose.' }] };
    expect(await rig.review(change, { config, script })).toMatchObject({
      overview: OVERVIEW,
      findings: [{ category: 'editor' }],
    });
  });

  test('is paid once: after a rebase its decisions and the overview come from the store', async () => {
    const push = pushes(rig);
    const correctness = { findings: [at('a1', 'major'), at('b2', 'minor'), at('b7', 'minor')] };
    const editor = decides({ of: ['a1', 'b2'] }, { of: ['b7'], placement: 'note' });
    const first = await push(change, byRole({ correctness, editor }));
    const second = await push(await rig.change({ 'README.md': 'Newer\n' }, FILES), byRole({}));
    expect(second.asked).toEqual([]);
    expect([second.overview, second.findings, second.notes]).toEqual([OVERVIEW, first.findings, first.notes]);
  });
});

describe('the verifier', () => {
  const RAISED = [at('a1', 'critical'), at('a3', 'major'), at('a5', 'minor'), at('b2', 'info')];
  const verified = (review: Outcome): string[] =>
    callsBy(review, 'verifier')
      .map(({ text }) => /> Fault (\w+)/.exec(text)?.[1] ?? '')
      .sort();

  test.each([
    [{}, ['a1']],
    [{ fail_on: 'major' }, ['a1', 'a3']],
    [{ fail_on_risk: 40 }, ['a1', 'a3', 'a5']],
    [{ fail_on_risk: 99 }, ['a1']],
  ])('under %j gets %j', async (config, expected) => {
    expect(verified(await edit(RAISED, CHANGES_NOTHING, { config }))).toEqual(expected);
  });

  test('gets what the editor has raised to critical', async () => {
    expect(verified(await edit([at('a5', 'minor')], decides({ of: ['a5'], severity: 'critical' })))).toEqual([
      'a5',
    ]);
  });

  test('settles what the editor doubts, and is told the doubt', async () => {
    const editor = decides({ of: ['a5'], doubt: 'Line 9 guards it.' });
    const review = await edit([at('a5', 'minor')], editor, { verifier: REFUTED });
    expect(review).toMatchObject({
      findings: [],
      withheld: [{ reason: expect.stringContaining('It is guarded.') }],
    });
    expect(callsBy(review, 'verifier')[0]?.text).toContain('> Line 9 guards it.');
    expect(titles((await edit([at('a5', 'minor')], editor)).findings)).toEqual(['a5']);
  });

  test('refutes no finding by refuting another that it was joined to', async () => {
    const verifier: Script = ({ text }) => (text.includes('> Fault a1') ? REFUTED : CONFIRMED);
    const review = await edit([at('a1', 'critical'), at('b2', 'critical')], decides({ of: ['a1', 'b2'] }), {
      verifier,
    });
    expect([titles(review.findings), titles(review.withheld)]).toEqual([['b2'], ['a1']]);
  });

  test('and the editor are shown where moved code came from', async () => {
    const moved = 'system("convert " + params[:name])';
    const move = await rig.change(
      { 'old.rb': lines(...filler(30), moved), 'new.rb': lines(...filler(5, 'n')) },
      { 'old.rb': lines(...filler(30)), 'new.rb': lines(...filler(5, 'n'), `  ${moved}`) },
    );
    const finding = { ...SKIPS_FIRST, file_path: 'new.rb', quote: moved, severity: 'critical' };
    const verifier = { json: { verdict: 'refuted', reason: 'It was only moved.', quote: moved } };
    const review = await rig.review(move, {
      script: byRole({ correctness: { findings: [finding] }, verifier }),
    });
    expect(callsBy(review, 'editor')[0]?.text).toContain('the same code stood in old.rb, removed lines 31');
    expect(callsBy(review, 'verifier')[0]?.text).toContain(`-31|${moved}`);
    expect(review.findings).toEqual([]);
  });
});
