import { describe, expect, test } from '@jest/globals';
import { traceText } from '../../src/render/trace.js';
import type { Script } from '../stand-ins/model/index.js';
import type { Files } from '../stand-ins/repository.js';
import { AFTER, BEFORE, byRole, callsTool, filler, lines, raises } from './orders.js';
import { ONE_REVIEWER, type Outcome, Rig } from './rig.js';

const rig = new Rig();
const TIERS = { DIFFJURY_MODEL: 'large', DIFFJURY_SMALL_MODEL: 'small' };
const ALL = ['correctness', 'performance', 'security', 'style', 'test'];

const reviewerCalls = ({ calls }: Outcome): Outcome['calls'] => calls.filter(({ role }) => role !== 'editor');
const shownIn = (text: string): string[] =>
  [...text.matchAll(/^## (\S+) \((?:added|modified)/gm)].map(([, path = '']) => path).sort();
const onLarge = (review: Outcome): string[] =>
  reviewerCalls(review)
    .filter(({ model }) => model === 'large')
    .map(({ role }) => role)
    .sort();

describe('seats', () => {
  test.each([
    ['app/orders.rb', ALL],
    ['theme/site.scss', ['correctness', 'style']],
    ['locales/de.json', ['style']],
    ['test/fixtures/orders.json', ['test']],
    ['docs/orders.md', ['style']],
    ['deploy.yml', ['security', 'style']],
    ['locales/de.js', ALL],
    ['test/fixtures/setup.py', ALL],
  ])('a change to %s seats %j', async (path, seated) => {
    const review = await rig.review(await rig.change(BEFORE, { [path]: 'x\n' }), { script: byRole({}) });
    expect(
      reviewerCalls(review)
        .map(({ role }) => role)
        .sort(),
    ).toEqual(seated);
    expect([review.status, review.files[0]?.reviewers]).toEqual(['complete', seated]);
  });

  test('beside program code, other files go only to those whom they concern, and the trace says so', async () => {
    const change = await rig.change(BEFORE, { ...AFTER, 'site.css': 'a {}\n', 'app.yml': 'a: 1\n' });
    const review = await rig.review(change, { env: TIERS, script: byRole({}) });
    expect(
      Object.fromEntries(reviewerCalls(review).map(({ role, text }) => [role, shownIn(text)])),
    ).toMatchObject({
      correctness: ['app.yml', 'orders.rb', 'site.css'],
      security: ['app.yml', 'orders.rb'],
      performance: ['orders.rb'],
    });
    expect(traceText(review)).toContain(
      'security: reads 2 files on large; not its concern: site.css (stylesheet)',
    );
  });

  test('correctness and security get the large model and four calls, the others the small one and two', async () => {
    const script: Script = (call) => (call.mayCallTools ? callsTool('list_files', {}) : byRole({})(call));
    const review = await rig.review(await rig.change(BEFORE, AFTER), { env: TIERS, script });
    expect(onLarge(review)).toEqual([
      ...Array<string>(4).fill('correctness'),
      ...Array<string>(4).fill('security'),
    ]);
    expect(review.usage.calls).toBe(15);
  });

  test.each<[string, Files, Files, string]>([
    ['a query in a loop', {}, { 'feed.py': 'for post in posts:\n    db.query(post)\n' }, 'performance'],
    ['a migration', {}, { 'db/migrations/1.sql': 'alter table a add b int;\n' }, 'performance'],
    ['a payment', {}, { 'billing/refund.rb': 'refund\n' }, 'test'],
    ['a lost assertion', { 'a_test.py': 'x = 1\nassert x\n' }, { 'a_test.py': 'x = 1\n' }, 'test'],
    ['a skipped test', { 'a.test.js': "it('a', f);\n" }, { 'a.test.js': "it.skip('a', f);\n" }, 'test'],
    [
      'a style guide that can block',
      { '.github/diffjury.yml': 'style_guides: [S.md]\nfail_on: major\n', 'S.md': 'Be.\n' },
      AFTER,
      'style',
    ],
  ])('%s gets its reviewer the large model', async (_, before, after, role) => {
    const review = await rig.review(await rig.change({ ...BEFORE, ...before }, after), {
      env: TIERS,
      script: byRole({}),
    });
    expect(onLarge(review)).toEqual(['correctness', 'security', role].sort());
  });
});

describe('what a reviewer is sent', () => {
  const module = (name: string, count: number, ...top: string[]): string =>
    lines(...top, `export function ${name}() {}`, ...filler(count, name));

  test('is the whole of a change of 3,000 lines, in one call', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 12 }, (_, n) => [`m${n}.rb`, module(`m${n}`, 250)]),
    );
    const review = await rig.review(await rig.change(BEFORE, files), { script: byRole({}) });
    expect(reviewerCalls(review).map(({ text }) => shownIn(text).length)).toEqual([12, 12, 12, 12, 12]);
  });

  test('of a larger one is a part: a file with its test and its imports, and word of the rest', async () => {
    const change = await rig.change(BEFORE, {
      'a/cart.js': module('cart', 1200, "import { tax } from '../z/tax.js';"),
      'b/mail.js': module('mail', 1200, "import { post } from '../y/post.js';"),
      'y/post.js': module('post', 1200),
      'z/tax.js': module('tax', 1200),
      'test/cart.test.js': module('cartTest', 1200),
      'test/mail.test.js': module('mailTest', 1200),
    });
    const { calls, findings, status } = await rig.review(change, {
      config: { ...ONE_REVIEWER, overview: false },
      script: byRole({
        correctness: (call) =>
          call.text.includes('## a/cart.js')
            ? raises({ file_path: 'y/post.js', quote: 'post_7 =' })(call)
            : { findings: [] },
      }),
    });
    const parts = calls
      .filter(({ role }) => role === 'correctness')
      .map(({ text }) => text)
      .sort();
    expect(parts.map(shownIn).sort((a, b) => a.join().localeCompare(b.join()))).toEqual([
      ['a/cart.js', 'test/cart.test.js', 'z/tax.js'],
      ['b/mail.js', 'test/mail.test.js', 'y/post.js'],
    ]);
    expect(parts.find((text) => text.includes('## a/cart.js'))).toContain('- y/post.js: post');
    expect([status, findings]).toMatchObject(['complete', [{ file_path: 'y/post.js', line_start: 8 }]]);
  });

  test('fits a window of 8,000 tokens, as do the prompts of the editor and the verifier', async () => {
    const change = await rig.change(BEFORE, { ...AFTER, 'long.rb': lines(...filler(400)) });
    const { status, findings, overview, calls } = await rig.review(change, {
      operator: { models: { scripted: { context_window: 8000 } } },
      script: raises({ severity: 'critical' }),
    });
    expect([status, findings.length, overview]).toEqual(['complete', 1, expect.any(String)]);
    expect(calls.find(({ role }) => role === 'editor')?.text).toContain('+3|    prices[1..].sum');
    expect(Math.max(...calls.map(({ usage }) => usage?.input ?? Infinity))).toBeLessThanOrEqual(8000 * 0.6);
  });

  test('of 3,000 files is the riskiest first, within the budget, and the rest is named', async () => {
    const files = Array.from(
      { length: 2999 },
      (_, n) => [`lib/m${n}.txt.erb`, lines(...filler(4, `m${n}`))] as const,
    );
    const change = await rig.change(BEFORE, {
      ...Object.fromEntries(files),
      'zone/auth/login.erb': 'allow\n',
    });
    const review = await rig.review(change, {
      operator: { budget: { tokens_per_review: 420_000 } },
      script: byRole({}),
    });
    expect(review.files.at(-1)).toEqual({ path: 'zone/auth/login.erb', status: 'reviewed', reviewers: ALL });
    expect([review.status, review.overview]).toEqual(['partial', expect.any(String)]);
    expect(review.notices.join()).toMatch(/files not reviewed for .*tokens_per_review/);
    expect(review.usage.input_tokens + review.usage.output_tokens).toBeLessThanOrEqual(420_000);
  });

  test.each<[string, string, string, string, string]>([
    [
      'web/package.json',
      '{"dependencies": {"react": "^19.1.0", "unused": "1.0.0"}}',
      'web/a.tsx',
      "import { use } from 'react';",
      'react ^19.1.0',
    ],
    [
      'pyproject.toml',
      'dependencies = [\n  "pydantic>=2.7",\n  "unused==1.0",\n]',
      'a.py',
      'from pydantic import BaseModel',
      'pydantic >=2.7',
    ],
    [
      'go.mod',
      'go 1.22\nrequire (\n\tgithub.com/lib/pq v1.10.9\n\tx.dev/unused v1.0.0\n)',
      'a.go',
      'import (\n\t"github.com/lib/pq"\n)',
      'go 1.22, github.com/lib/pq v1.10.9',
    ],
    [
      'Cargo.toml',
      'serde_json = { version = "1.0" }\nunused = "2"',
      'src/a.rs',
      'use serde_json::Value;',
      'serde_json 1.0',
    ],
    [
      'pom.xml',
      '<groupId>org.slf4j</groupId>\n<artifactId>slf4j-api</artifactId>\n<version>2.0.9</version>',
      'A.java',
      'import org.slf4j.Logger;',
      'org.slf4j:slf4j-api 2.0.9',
    ],
    [
      'Gemfile.lock',
      '  specs:\n    sidekiq (7.2.0)\n    unused (1.0)',
      'a.rb',
      "require 'sidekiq'",
      'sidekiq 7.2.0',
    ],
    [
      'composer.json',
      '{"require": {"php": "^8.2", "monolog/monolog": "^3.0", "a/unused": "^1"}}',
      'a.php',
      'use Monolog\\Logger;',
      'php ^8.2, monolog/monolog ^3.0',
    ],
    [
      'App.csproj',
      '<PackageReference Include="Dapper" Version="2.1.35" />',
      'A.cs',
      'using Dapper;',
      'Dapper 2.1.35',
    ],
  ])(
    'names the versions in %s of what the change imports',
    async (manifest, declared, path, source, expected) => {
      const change = await rig.change({ [manifest]: `${declared}\n` }, { [path]: `${source}\n` });
      const { sent } = await rig.review(change, { config: ONE_REVIEWER, script: byRole({}) });
      expect(sent).toContain(`- ${manifest}: ${expected}\n`);
    },
  );

  test('names the tests of a changed file, and makes no guess at what is untested', async () => {
    const change = await rig.change(
      { 'test/tax.test.js': 'run();\n', 'tax.js': 'export const a = 1;\n' },
      { 'tax.js': 'export function tax(n) {\n  return n > 1 ? n : 0;\n}\n' },
    );
    const { sent } = await rig.review(change, { script: byRole({}) });
    expect(sent).toMatch(/named after these files \(data\)\n\ntest\/tax.test.js/);
    expect(sent).not.toContain('no test seems');
  });
});
