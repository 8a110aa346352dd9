import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { MASK, maskSecrets, scanForSecrets } from '../../../src/analysis/secrets/mask.js';
import { lines, useChanges } from '../changes.js';
import { PIECES } from './pieces.js';

const OPAQUE = ['Harbour', '2031x'].join('');
const WORDS = [OPAQUE, 'swordfish', 'tr0ub!e', 'ab1'];
const VALUES: Record<string, string[]> = {
  '¤': [OPAQUE],
  '§': WORDS,
  '¶': [...WORDS, 'Blue horse, 42!'.replace(',', '')],
};
const makeChange = useChanges();

function readExamples(name: string): [string, string][] {
  const paragraphs = readFileSync(new URL(name, import.meta.url), 'utf8')
    .trim()
    .split('\n\n');
  return paragraphs.slice(1).map((paragraph) => {
    const [path = '', ...rest] = paragraph.split('\n');
    return [path, lines(...rest)];
  });
}

test.each(readExamples('hidden.txt'))('hides the password in %s: %j', (path, template) => {
  const [slot = ''] = /[§¶¤]/.exec(template) ?? [];
  for (const value of VALUES[slot] ?? []) {
    const text = template.replace(slot, value);
    const { masked } = scanForSecrets(text, path);
    for (const word of value.split(' ')) expect(masked).not.toContain(word);
    expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    expect(masked.replace(/[^"'`]/g, '')).toBe(text.replace(/[^"'`]/g, ''));
  }
  expect.hasAssertions();
});

test.each(readExamples('visible.txt'))('leaves the code in %s', (path, text) => {
  expect(scanForSecrets(text, path).masked).toBe(text);
});

test('hides the literal part of a template, and shows what it interpolates', () => {
  expect(maskSecrets(`const password = \`${OPAQUE}\${run(input)}\`;`)).toBe(
    `const password = \`${MASK}\${run(input)}\`;`,
  );
});

test('reports less than it hides', () => {
  const { masked, secrets } = scanForSecrets(lines(`password = "${OPAQUE}"`, 'pw = "swordfish"'), 'a.py');
  expect(masked).toBe(lines(`password = "${MASK}"`, `pw = "${MASK}"`));
  expect(secrets).toMatchObject([{ firstLine: 1 }]);
});

test('a search cannot confirm a guess at a password that is hidden and not reported', async () => {
  const { comparison } = await makeChange(
    {},
    { 'a.ini': lines('pw = swordfish'), 'a.py': lines('pw = swordfish') },
  );
  const hits = await comparison.head.search({ text: 'pw = sw', regex: false, accepts: () => true, limit: 9 });
  expect(hits.map(({ path }) => path)).toEqual(['a.py']);
});

describe('private keys', () => {
  const marker = (edge: string): string => `-----${edge} ${['PRIVATE', 'KEY'].join(' ')}-----`;
  const row = createHash('sha384').update('row').digest('base64');
  const rows = [marker('BEGIN'), row, row, 'Qx7w==', marker('END')];

  test.each([
    lines(...rows),
    JSON.stringify(rows.join('\n')),
    rows.join(' '),
    lines(...rows.map((text) => `pem.append("${text}\\n");`)),
  ])('a key is hidden and reported once, however it is laid out (%#)', (text) => {
    const { masked, secrets } = scanForSecrets(text);
    expect(masked).toBe(text.replaceAll(row, MASK).replace('Qx7w==', MASK));
    expect(secrets).toMatchObject([{ kind: 'private key' }]);
  });

  test.each([createHash('sha1').update('row').digest('hex'), row])(
    'code between two markers is no key (%#)',
    (hash) => {
      const text = lines(
        `const BEGIN = '${marker('BEGIN')}';`,
        `const COMMIT = '${hash}';`,
        'eval(input);',
        `const END = '${marker('END')}';`,
      );
      expect(scanForSecrets(text, 'a.js')).toEqual({ masked: text, secrets: [] });
    },
  );
});

test('no line moves, whatever the text', () => {
  const texts = fc
    .array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' })
    .map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, fc.constantFrom('a.js', 'a.yml', ''), (text, path) => {
      expect(scanForSecrets(text, path).masked.split('\n')).toHaveLength(text.split('\n').length);
    }),
    { numRuns: 3000, seed: 1 },
  );
});
