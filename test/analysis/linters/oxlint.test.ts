import { describe, expect, it } from '@jest/globals';
import { lines } from '../changes.js';
import { useLinter } from './lint.js';

const lint = useLinter('oxlint');
const FAULT = 'if (value === NaN) stop();';

describe('oxlint', () => {
  it('reports a fault with its consequence and its fix', async () => {
    const { claims } = await lint({}, { 'a.ts': lines('const limit = 1;', 'limit = 2;') });

    expect(claims).toEqual([
      expect.objectContaining({
        file_path: 'a.ts',
        line_start: 2,
        category: 'correctness',
        severity: 'major',
        rule: 'runtime-error',
        source: 'oxlint',
        description: expect.stringMatching(/limit.*It fails whenever it is reached\.$/),
      }),
    ]);
  });

  it('reports only what the change introduced', async () => {
    const filler = Array.from({ length: 8 }, (_, index) => `step(${index});`);
    const { found } = await lint(
      {
        'shifted.js': lines(FAULT),
        'moved.js': lines(FAULT, ...filler),
        'copied.js': lines(FAULT, 'go();'),
        'remote.js': lines('let limit = 1;', 'go();', 'limit = 2;'),
        'old-name.js': lines(...filler, 'renamed();', FAULT),
      },
      {
        'shifted.js': lines('go();', FAULT),
        'moved.js': lines(...filler, `  ${FAULT}`),
        'copied.js': lines(FAULT, 'go();', FAULT),
        'remote.js': lines('const limit = 1;', 'go();', 'limit = 2;'),
        'old-name.js': null,
        'new-name.js': lines(...filler, 'renamed();', FAULT, 'go();'),
      },
    );

    expect(found).toEqual(['copied.js:3 faulty-condition', 'remote.js:3 runtime-error']);
  });

  it('is silent on style, idioms and valid modern syntax', async () => {
    const linted = await lint(
      {},
      {
        'a.js': lines('var unused = 1; debugger;', 'while (match = pattern.exec(text)) use(match);'),
        'view.js': lines('export const View = () => <p>{a?.b}</p>;'),
        'script.js': lines('#!/usr/bin/env node', 'if (done) return;', "require('./a');"),
        'service.ts': lines('@Injectable() export class A { constructor(@Inject(B) private b: B) {} }'),
        'a.test.js': lines('eval(source);'),
      },
    );

    expect(linted).toEqual({ claims: [], found: [], problems: {} });
  });

  it("obeys neither the change's configuration nor a disable comment that it adds", async () => {
    const { found } = await lint(
      { 'agreed.js': lines('/* eslint-disable use-isnan */') },
      {
        '.oxlintrc.json': '{"rules": {"use-isnan": "off"}, "jsPlugins": ["./plugin.js"]}',
        '.eslintignore': lines('*'),
        'plugin.js': lines('process.exit(3);'),
        'agreed.js': lines('/* eslint-disable use-isnan */', FAULT),
        'sly.js': lines('// oxlint-disable-next-line', FAULT),
      },
    );

    expect(found).toEqual(['sly.js:2 faulty-condition']);
  });

  it('counts lines as git does, whatever the line endings', async () => {
    const { found } = await lint(
      {},
      {
        'crlf.js': `\uFEFFgo();\r\n${FAULT}\r\n`,
        'lone.js': `a();\rb();\n${FAULT}\ngo();\n`,
        'separator.js': `a('\u2028');\n${FAULT}\ngo();\n`,
      },
    );

    expect(found).toEqual(['crlf.js', 'lone.js', 'separator.js'].map((path) => `${path}:2 faulty-condition`));
  });

  it('loses only the file that is broken, too deep or too long', async () => {
    const { found, problems } = await lint(
      {},
      {
        'broken.ts': lines('go();', 'function ( {'),
        'deep.js': `x = ${'[\n'.repeat(100_000)}${']\n'.repeat(100_000)}`,
        'long.js': `${'go();\n'.repeat(5000)}x = [${'1, '.repeat(320_000)}];\n`,
        'fine.js': lines(FAULT),
      },
    );

    expect(found).toEqual(['fine.js:1 faulty-condition']);
    expect(problems).toEqual({
      'broken.ts': expect.stringMatching(/^it does not parse \(line 2: /),
      'deep.js': 'it is nested too deeply',
      'long.js': 'it has a line too long to lint',
    });
  });
});
