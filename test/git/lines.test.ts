import { afterAll, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { mapToHeadLine } from '../../src/domain/change.js';
import { type FileChange, buildHunks } from '../../src/domain/file-change.js';
import { openLocalChange } from '../../src/git/local.js';
import { Anchorer } from '../../src/review/aggregate/anchor.js';
import { readChange } from '../../src/review/change/read-change.js';
import { hunksIn, sliceFile } from '../../src/review/slices.js';
import { isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';

// Few distinct lines, so that they repeat, among them some that look like the syntax of a diff.
const line = fc.oneof(
  fc.constantFrom(
    '',
    '}',
    '  x = 1',
    '@@ -1,2 +3,4 @@',
    'diff --git a/0 b/0',
    '--- a',
    '+12|y',
    '\\ No newline',
    'é\f注',
    'a\rb',
  ),
  fc.nat(40).map((n) => `call(${n})`),
);
const step = fc.record({ line, fate: fc.constantFrom('kept', 'kept', 'kept', 'kept', 'added', 'removed') });
const saving = fc.record({
  mark: fc.constantFrom('', '', '\uFEFF'),
  eol: fc.constantFrom('\n', '\r\n'),
  ended: fc.boolean(),
});
const edited = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 90, size: 'max' }),
  base: saving,
  head: saving,
});

const CASES = fc.sample(edited, { seed: 2, numRuns: 250 }).map(({ steps, base, head }, index) => {
  const version = (absent: string, { mark, eol, ended }: typeof base): { lines: string[]; text: string } => {
    const lines = steps.filter(({ fate }) => fate !== absent).map((each) => each.line);
    const end = lines.length > 0 && (ended || lines.at(-1) === '') ? eol : '';
    return { lines, text: mark + lines.join(eol) + end };
  };
  return { path: `f${index}.rb`, base: version('added', base), head: version('removed', head) };
});

let repository: TestRepository;
let files: Map<string, FileChange>;

beforeAll(async () => {
  repository = await TestRepository.create(
    Object.fromEntries(CASES.map(({ path, base }) => [path, base.text])),
  );
  await repository.commit(Object.fromEntries(CASES.map(({ path, head }) => [path, head.text])));
  const change = await openLocalChange(
    { repo: repository.dir, base: 'HEAD~', head: 'HEAD' },
    isolatedGitEnv(),
  );
  files = new Map((await readChange(change.comparison, [])).files.map((file) => [file.path, file]));
  await change.close();
});
afterAll(() => repository.remove());

test('a file is reviewed exactly when its lines differ, and its diff leads from the one version to the other', () => {
  for (const { path, base, head } of CASES) {
    const file = files.get(path);
    const diff = file ? buildHunks(file, Infinity).flat() : [];
    const without = (absent: string): string[] =>
      file ? diff.filter(({ kind }) => kind !== absent).map(({ text }) => text) : base.lines;
    expect([path, without('added'), without('removed')]).toEqual([path, base.lines, head.lines]);
    expect([path, files.has(path)]).toEqual([
      path,
      JSON.stringify(base.lines) !== JSON.stringify(head.lines),
    ]);
  }
});

test('however a diff is sliced, each changed line is shown once, under its own number', () => {
  for (const file of files.values()) {
    const shown = sliceFile(file, 150)?.flatMap((slice) => hunksIn(file, slice).flat()) ?? [];
    expect(shown.filter(({ kind }) => kind !== 'context')).toEqual(buildHunks(file, 0).flat());
    expect(
      shown.map(({ kind, number }) => file[kind === 'removed' ? 'base' : 'head'].lines[number - 1]),
    ).toEqual(shown.map(({ text }) => text));
  }
});

test('an unchanged line of the base is found again in the head', () => {
  for (const file of files.values()) {
    const old = buildHunks(file, Infinity)
      .flat()
      .filter(({ kind }) => kind !== 'added');
    expect(
      old.flatMap(({ kind }, index) => (kind === 'context' ? mapToHeadLine(file.edits, index + 1) : [])),
    ).toEqual(old.flatMap(({ kind, number }) => (kind === 'context' ? number : [])));
  }
});

test('a finding that quotes an added line under its number lands on that line', () => {
  const anchorer = new Anchorer(files);
  const statement = {
    category: 'test',
    severity: 'minor',
    description: '',
    suggestion: '',
    confidence: 1,
    source: 'test',
  } as const;
  for (const file of files.values()) {
    const added = buildHunks(file, 0)
      .flat()
      .filter(({ kind, text }) => kind === 'added' && text.trim());
    const placed = added.map(({ number, text }) =>
      anchorer.anchor({
        ...statement,
        file_path: file.path,
        line_start: number,
        line_end: number,
        quote: text,
      }),
    );
    expect(placed).toMatchObject(
      added.map(({ number }) => ({ side: 'head', line_start: number, line_end: number })),
    );
    expect(new Set(placed.map(({ id }) => id)).size).toBe(added.length);
  }
});
