import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import type { Finding } from '../../src/domain/finding.js';
import type { Report } from '../../src/domain/report.js';
import { sumUsage } from '../../src/domain/trace.js';
import { fenced, prose } from '../../src/render/markdown.js';
import { renderMarkdown } from '../../src/render/summary.js';
import { renderText } from '../../src/render/terminal.js';

interface Node {
  type: string;
  value?: string;
  children?: Node[];
}

const flatten = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(flatten)];
const parse = (markdown: string): Node[] =>
  flatten(fromMarkdown(markdown, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
const isText = ({ type }: Node): boolean => type === 'text' || type === 'inlineCode';
const markupOf = (markdown: string): string[] =>
  parse(markdown)
    .filter((node) => !isText(node))
    .map(({ type, value = '' }) => type + value);
/** What a host looks through for mentions and references. */
const outsideCode = (markdown: string): string =>
  parse(markdown)
    .map(({ type, value }) => (type === 'text' ? value : ' '))
    .join('');

function reportWith(text: string): Report {
  const finding: Finding = {
    id: 'a1b2c3d4',
    file_path: `src/${text}`,
    line_start: 1,
    line_end: 1,
    side: 'head',
    category: 'security',
    severity: 'major',
    confidence: 1,
    title: `${text}.`,
    description: `${text}.`,
    suggestion: `${text}.`,
    sources: [],
    also_at: [{ file_path: `lib/${text}`, line_start: 2, line_end: 2 }],
  };
  const files: Report['files'] = [
    { path: `bin/${text}`, status: 'skipped', reason: `${text}.`, reviewers: [] },
  ];
  return {
    version: 1,
    status: 'complete',
    base: 'a',
    head: 'b',
    overview: `${text}.`,
    findings: [finding],
    notes: [{ ...finding, id: 'e5f6a7b8', severity: 'minor' }],
    withheld: [],
    files,
    notices: [`${text}.`],
    usage: sumUsage([]),
  };
}

const SAMPLES = [
  '@team',
  '@acme/all',
  '#12',
  'acme/shop#12',
  'GH-12',
  '![x](y.png)',
  '<img src=x>',
  '</details>',
  '<!-- a -->',
  'a | b',
  'a \\| b',
  '``` x',
  '**b** _i_ ~~s~~',
  '[^1]',
  '# Heading',
  '1. one',
  '- [ ] task',
  '&commat;team',
  'me@example.com',
  '$x$',
  '---',
];
const PIECES = [
  ...SAMPLES,
  ...'`\\|*_[]()<>!&#@:/.-+=~ a1\n\t'.split(''),
  '``',
  '\n\n',
  'http',
  '://',
  'www',
  'www.',
  'example.com',
  '\x1b[2J',
];
const awkward = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(''));

test.each(SAMPLES)('%s reads as it was written', (text) => {
  expect(markupOf(prose(text))).toEqual(['root', 'paragraph']);
  expect(
    parse(prose(text))
      .map(({ value = '' }) => value)
      .join(''),
  ).toBe(text);
});

test('code spans are kept, and addresses are not', () => {
  expect(prose('Call `a<b>|c` as in https://example.com/x, or `curl http://example.com`')).toBe(
    'Call `a<b>|c` as in (link removed) or `curl http://…`',
  );
});

test('no text in an overview, a finding, a note, a notice or a path adds markup to a summary, or mentions anyone', () => {
  const plain = markupOf(renderMarkdown(reportWith('plain')));
  const staysText = (text: string): void => {
    const markdown = renderMarkdown(reportWith(text));
    expect(markupOf(markdown)).toEqual(plain);
    expect(outsideCode(markdown)).not.toMatch(/@\w|#\d|\bGH-\d/);
  };
  fc.assert(fc.property(awkward, staysText), {
    seed: 3,
    numRuns: 150,
    examples: SAMPLES.map((text): [string] => [text]),
  });
});

test('any prose is one paragraph of text', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(markupOf(prose(`${text}.`))).toEqual(['root', 'paragraph']);
    }),
    { seed: 4, numRuns: 600 },
  );
});

test('no code can close its fence', () => {
  const text = 'a\n```\n@team\n````';
  expect(parse(fenced(text, 'suggestion')).slice(1)).toMatchObject([{ type: 'code', value: text }]);
});

test('no text can send a terminal an escape code', () => {
  const staysText = (text: string): void =>
    expect(renderText(reportWith(text), () => [text], false).replaceAll('\n', '')).not.toMatch(
      /[\p{Cc}\u202e]/u,
    );
  fc.assert(fc.property(awkward, staysText), {
    seed: 5,
    numRuns: 150,
    examples: [['\x1b[2J\x07\x9b\u202e\r']],
  });
});

describe('the overview and notes', () => {
  const plain = reportWith('plain');
  const note = {
    file_path: 'cart.js',
    description: 'A word is misspelt.',
    suggestion: 'Write "total".',
    also_at: [],
  };
  const report: Report = {
    ...plain,
    overview: 'It totals carts.',
    notes: plain.notes.map((each) => ({ ...each, ...note })),
  };
  const without: Report = { ...plain, overview: undefined, notes: [] };

  test('a summary opens with the overview, folds the notes, and does not count them as findings', () => {
    const markdown = renderMarkdown(report);
    expect(markdown).toMatch(
      /^\*\*diffjury: 1 finding \(1 major\)[^<]*\*\*What changes:\*\* It totals carts\.\n\n\| File/,
    );
    expect(markdown).toContain(
      '<details><summary>1 note</summary>\n\n- `cart.js:1` A word is misspelt. **Fix:** Write "total".\n\n</details>',
    );
    expect(markdown.match(/cart\.js/g)).toHaveLength(1);
    expect(renderMarkdown(without)).not.toMatch(/What changes|note/);
  });

  test('a terminal shows the overview before the findings, and a line for each note after them', () => {
    const text = renderText(report, () => [], false);
    expect(text).toMatch(/\nIt totals carts\.\n\nmajor [^]*\n\nnote cart\.js:1 A word is misspelt\.\n\n/);
    expect(text).toMatch(/\n1 finding \(1 major\).*\n.* · 1 note · /);
    expect(renderText(without, () => [], false)).not.toMatch(/note|\n{3}/);
  });
});
