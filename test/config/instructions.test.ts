import { mkdir, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { type Guidance, loadGuidance } from '../../src/config/instructions.js';
import { DEFAULT_CONFIG } from '../../src/config/repository.js';
import { Git } from '../../src/git/git.js';
import { GitPolicySnapshot } from '../../src/git/policy-snapshot.js';
import { type Files, isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';

const RULES = { 'docs/rules.md': 'Money is in cents.' };
const SCOPED = '.github/instructions/code.instructions.md';

async function load(
  files: Files,
  links: Record<string, string> = {},
  guides: string[] = [],
): Promise<Guidance> {
  const repository = await TestRepository.create();
  try {
    for (const [path, target] of Object.entries(links)) {
      await mkdir(dirname(join(repository.dir, path)), { recursive: true });
      await symlink(target, join(repository.dir, path));
    }
    const object = await repository.commit(files);
    const policy = new GitPolicySnapshot(new Git(repository.dir, isolatedGitEnv()), { object, name: object });
    return await loadGuidance(policy, { ...DEFAULT_CONFIG, style_guides: guides }, ['src/a.ts', 'db/b.sql']);
  } finally {
    await repository.remove();
  }
}

const listPaths = ({ instructions }: Guidance, changed: string): string[] =>
  instructions.filter((each) => each.appliesTo(changed)).map(({ path }) => path);

test('a file that is linked to, imported and named as a style guide is given once', async () => {
  const links = { 'AGENTS.md': 'docs/rules.md', 'REVIEW.md': 'AGENTS.md' };
  expect(await load({ ...RULES, 'CLAUDE.md': '@docs/rules.md\r\n' }, links, ['docs/*.md'])).toMatchObject({
    instructions: [{ path: 'docs/rules.md', text: 'Money is in cents.' }, { path: 'CLAUDE.md' }],
    styleGuides: [],
    notices: [],
  });
});

test('a link and its imports apply where the link stands, and a circle of imports ends', async () => {
  const files = { 'docs/sql.md': 'See @more.md.', 'docs/more.md': 'And @../docs/sql.md, too.' };
  const guidance = await load(files, { 'db/AGENTS.md': '../manual/sql.md', manual: 'docs' });
  expect(listPaths(guidance, 'db/b.sql')).toEqual(['docs/sql.md', 'docs/more.md']);
  expect(listPaths(guidance, 'src/a.ts')).toEqual([]);
});

test('what leads outside, nowhere or in a circle is named, and a mention or code is no import', async () => {
  const text = '@~/mine.md @../up.md @gone.md @team @types/node `x @docs/rules.md`\n```\n@docs/rules.md\n```';
  const links = { 'AGENTS.md': '../rules.md', 'REVIEW.md': 'REVIEW.md', 'db/AGENTS.md': '/docs/rules.md' };
  const guidance = await load({ ...RULES, 'CLAUDE.md': text }, links);
  expect(listPaths(guidance, 'db/b.sql')).toEqual(['CLAUDE.md']);
  expect(guidance.notices).toEqual([
    'AGENTS.md was not used: it is a link that leads out of the repository.',
    'REVIEW.md was not used: it is a link that goes round in a circle.',
    '`@../up.md` in CLAUDE.md was not followed: it leads out of the repository.',
    '`@gone.md` in CLAUDE.md was not followed: it leads to no file on the default branch.',
    '`@~/mine.md` in CLAUDE.md was not followed: it leads out of the repository.',
    'db/AGENTS.md was not used: it is a link that leads out of the repository.',
  ]);
});

test('a linked folder of skills is read, with a colon in a description', async () => {
  const files = { '.agents/skills/tax/SKILL.md': '---\ndescription: Tax: how to round\n---\nHalf up.' };
  const { skills } = await load(files, { '.github/skills': '../.agents/skills' });
  expect(skills).toMatchObject([{ name: 'tax', description: 'Tax: how to round', text: 'Half up.' }]);
});

test.each([
  '**/*.ts',
  '"**/*.ts"',
  '*.js, *.ts # code',
  '{src,lib}/**/*.{js,ts}',
  '[**/*.js, "**/*.{ts,tsx}"]',
  '\n  - **/*\n  - !*.sql',
])('applyTo: %j is a pattern', async (value) => {
  const guidance = await load({ [SCOPED]: `---\napplyTo: ${value}\n---\nBe strict.` });
  expect([listPaths(guidance, 'src/a.ts'), listPaths(guidance, 'db/b.sql')]).toEqual([[SCOPED], []]);
});
