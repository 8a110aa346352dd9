import { expect, test } from '@jest/globals';
import { readCursorRules } from '../../src/config/cursor-rules.js';
import { loadGuidance } from '../../src/config/instructions.js';
import { DEFAULT_CONFIG } from '../../src/config/repository.js';
import { Git } from '../../src/git/git.js';
import { GitPolicySnapshot } from '../../src/git/policy-snapshot.js';
import { fitDocuments } from '../../src/review/prompt-parts/documents.js';
import { type Files, isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';

const CHANGED = ['api/src/a.ts', 'api-docs/b.ts', 'web/c.css'];
const mdc = (fields: string, body = 'Be brief.'): string => `---\n${fields}\n---\n${body}`;

/** The instruction files of each changed path, in order, and then the notices. */
async function load(files: Files): Promise<string[][]> {
  const repository = await TestRepository.create();
  try {
    const object = await repository.commit(files);
    const policy = new GitPolicySnapshot(new Git(repository.dir, isolatedGitEnv()), { object, name: object });
    const { instructions, notices } = await loadGuidance(policy, DEFAULT_CONFIG, CHANGED);
    const listPaths = (changed: string): string[] =>
      instructions.filter((each) => each.appliesTo(changed)).map(({ path }) => path);
    return [...CHANGED.map(listPaths), notices];
  } finally {
    await repository.remove();
  }
}

test('a file holds for its folder, the deepest first, and a page that shares its name for nothing', async () => {
  const top = ['.github/REVIEW.md', '.cursor/BUGBOT.md', 'claude.md'];
  const api = ['api/src/CLAUDE.md', 'api/REVIEW.md', 'api/.cursor/BUGBOT.md', 'api/.claude/CLAUDE.md'];
  const others = ['web/review.md', 'web/Claude.md', 'db/CLAUDE.md'];
  const files = Object.fromEntries([...top, ...api, ...others].map((path) => [path, 'Be brief.']));
  expect(await load(files)).toEqual([[...api, ...top], top, top, []]);
});

test("Cursor's rules hold inside their own project, from where they may import", async () => {
  const [always, near, far] = [
    'api/.cursor/rules/all.mdc',
    'api/.cursor/rules/ts/near.mdc',
    'api/.cursor/rules/ts/top.mdc',
  ];
  const files = {
    [always]: mdc('description:\nglobs:\nalwaysApply: true', 'See @docs/money.md'),
    [near]: mdc('globs: src/*.ts'),
    [far]: mdc('globs: api*/**/*.ts'),
    'api/docs/money.md': 'Cents.',
    '.cursor/rules/css.mdc': mdc('globs: *.css\nalwaysApply: false'),
    '.cursor/rules/by-hand.mdc': 'No front matter.',
    '.cursor/rules/broken.mdc': mdc('alwaysApply: maybe'),
  };
  expect(await load(files)).toEqual([
    [near, far, always, 'api/docs/money.md'],
    [],
    ['.cursor/rules/css.mdc'],
    ['.cursor/rules/broken.mdc was not used: line 2: alwaysApply: expected true or false.'],
  ]);
});

test.each([
  'globs: *.ts,*.tsx',
  'globs: **/*.{ts,tsx}',
  'globs: *.tsx, api*/**/*.ts,',
  'globs: "*.tsx", "*.ts"',
  'globs: ["*.tsx", \'*.ts\'] # Both',
  'globs: [*.tsx, *.ts]',
  'globs:\n  - *.tsx\n  - "*.ts"',
  'description: `any` is banned: use "unknown"\nglobs: *.ts\nalwaysApply:',
  'description: "Strict" types\nglobs: "*.ts"\nalwaysApply: "false"',
  'description: [Draft] types\nglobs: *.ts',
])('front matter as it is really written: %s', (fields) => {
  const notices: string[] = [];
  const { instructions } = readCursorRules([{ path: 'a.mdc', folder: '', text: mdc(fields) }], notices);
  expect([notices, CHANGED.map((path) => instructions[0]?.appliesTo(path))]).toEqual([
    [],
    [true, true, false],
  ]);
});

test('a rule that has only a description is a skill', () => {
  const file = { path: '.cursor/rules/forms.mdc', folder: '', text: mdc('description: Forms\nglobs:') };
  expect(readCursorRules([file], [])).toEqual({
    instructions: [],
    skills: [{ path: file.path, name: 'forms', description: 'Forms', text: 'Be brief.' }],
  });
});

test.each([
  [100_000, ['long', 'short', 'last'], []],
  [6000, ['long', 'short', 'last'], ['long', 'last']],
  [500, ['long'], ['long', 'short', 'last']],
])(
  'in %d characters, a long file crowds no other out while there is room for an opening',
  (room, given, cut) => {
    const files = Object.entries({ long: 20_000, short: 200, last: 5000 }).map(([path, length]) => ({
      path,
      text: 'x'.repeat(length),
    }));
    const fitted = fitDocuments(files, room);
    expect([fitted.text.match(/(?<=path=")\w+(?=">\nx+…?\n<\/document>)/g), fitted.cut]).toEqual([
      given,
      cut,
    ]);
    expect(fitted.text.length).toBeLessThanOrEqual(room);
  },
);
