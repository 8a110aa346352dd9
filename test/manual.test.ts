import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Command } from 'commander';
import { parse } from 'yaml';
import { z } from 'zod';
import { createProgram } from '../src/cli/program.js';
import { operatorConfigSchema } from '../src/config/operator.js';
import { repositoryConfigSchema } from '../src/config/repository.js';
import { withDotenv } from '../src/config/variables.js';
import { parseYaml } from '../src/config/yaml-file.js';
import { parseCases } from '../src/eval/cases.js';
import { USAGE } from '../src/pull/commands/parse.js';
import { RETENTION_DAYS } from '../src/store/retention.js';
import { ACTION } from './one-shot/action-runner.js';
import { ROOT } from './one-shot/shell.js';

const read = (path: string): string => readFileSync(join(ROOT, path), 'utf8');
const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const MANUAL = PAGES.map(read).join('\n');
const SOURCE = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  // The Action's variables are those of GitHub's runner.
  .filter((path) => path.endsWith('.ts') && !path.startsWith('action/'))
  .map((path) => read(`src/${path}`))
  .join('\n');

const YAML_FILES: Readonly<Record<string, z.ZodType>> = {
  '.github/diffjury.yml': repositoryConfigSchema,
  '.diffjury.yml': repositoryConfigSchema,
  'operator.yml': operatorConfigSchema,
  '.github/workflows/diffjury.yml': z.array(
    z.object({ with: z.partialRecord(z.enum(Object.keys(ACTION.inputs)), z.string()) }),
  ),
  '.pre-commit-config.yaml': z.looseObject({}),
};

const quiet = { write: (): void => undefined };
const newProgram = (): Command => createProgram({ stdout: quiet, stderr: quiet }, () => Promise.resolve());
const descendants = (command: Command): Command[] =>
  command.commands.flatMap((each) => [each, ...descendants(each)]);
const nameOf = (command: Command): string =>
  command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();

function lacking(text: string, names: readonly string[]): string[] {
  expect(names.length).toBeGreaterThan(0);
  return names.filter((name) => !new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text));
}

function blocksIn(language: string): string[] {
  return [...MANUAL.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(
    ([, text = '']) => text,
  );
}

function keysOf(schema: unknown): string[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const own = 'properties' in schema ? Object.keys(schema.properties as object) : [];
  return [...own, ...Object.values(schema).flatMap(keysOf)];
}

describe('the manual names every', () => {
  test.each(descendants(newProgram()).map((command) => [nameOf(command), command] as const))(
    'option of %s',
    (name, command) => {
      const pages = [
        'reference',
        ...(name.includes('eval') ? ['evaluation'] : []),
        ...(name.includes('mcp') ? ['integrations'] : []),
      ];
      const text = pages.map((page) => read(`docs/${page}.md`)).join();

      expect(lacking(text, [name, ...command.options.map(({ long = '' }) => long)])).toEqual([]);
    },
  );

  test('variable, and .env.example names no other', () => {
    const used = [
      ...SOURCE.matchAll(/(?:variables\.\w+|port)\(\s*'([A-Z0-9_]+)'|tokenVariable: '(\w+)'/g),
    ].map(([, a, b]) => a ?? b ?? '');
    const example = read('.env.example').match(/(?<=^#?)[A-Z_]+(?==)/gm) ?? [];

    expect(lacking(read('docs/reference.md'), used)).toEqual([]);
    expect(lacking(SOURCE, example)).toEqual([]);
    expect(withDotenv({}, join(ROOT, '.env.example'))).toMatchObject({ APP_ID: '' });
  });

  test.each([
    ['repository', ['configuration']],
    ['operator', ['configuration', 'models', 'integrations']],
    ['report', ['reference']],
  ])('key of the %s schema', (name, pages) => {
    const keys = keysOf(JSON.parse(read(`schemas/${name}.schema.json`)));

    expect(lacking(pages.map((page) => read(`docs/${page}.md`)).join(), keys)).toEqual([]);
  });

  test('command in a comment, input and output of the Action, metric and retention period', () => {
    const metrics = [...SOURCE.matchAll(/this\.(?:counter|histogram)\(\s*'(\w+)'/g)].map(
      ([, name]) => `diffjury_${name}`,
    );
    const periods = Object.values(RETENTION_DAYS).map((days) => `\\| ${days} +\\|`);

    expect(
      Object.keys(USAGE).filter((form) => !read('docs/pull-requests.md').includes(`\`/diffjury ${form}\``)),
    ).toEqual([]);
    expect(lacking(read('docs/ci.md'), Object.keys({ ...ACTION.inputs, ...ACTION.outputs }))).toEqual([]);
    expect(lacking(read('docs/operations.md'), [...metrics, ...periods])).toEqual([]);
  });
});

describe('every example parses:', () => {
  test('command lines, in the manual and in --help', async () => {
    let help = '';
    const program = createProgram({ stdout: { write: (text) => (help += text) }, stderr: quiet }, () =>
      Promise.resolve(),
    );
    for (const command of [program, ...descendants(program)]) command.outputHelp();
    const lines =
      [...blocksIn('sh'), help].join('\n').match(/(?<=^(?:\w+=\S+ | )*diffjury )[^#|>\n]+/gm) ?? [];

    expect(help.match(/^Examples:$/gm)).toHaveLength(descendants(program).length + 1);
    expect(lines.length).toBeGreaterThan(20);
    for (const line of lines.filter((each) => !each.includes('--help')))
      await expect(
        newProgram().parseAsync(line.trim().split(/\s+/), { from: 'user' }),
      ).resolves.toBeDefined();
  });

  test.each(blocksIn('yaml'))('%s', (text) => {
    const schema = YAML_FILES[/^# (.*)/.exec(text)?.[1] ?? ''];
    if (!schema) throw new Error('Begin the example with a comment that names its file.');

    expect([parse(text) === null, parseYaml(text, schema).problems]).toEqual([false, undefined]);
  });

  test('JSON, and a file of cases', () => {
    expect(blocksIn('json').map((text) => typeof JSON.parse(text))).toContain('object');
    expect(parseCases(blocksIn('jsonl').join(''), 'the manual')).toHaveLength(1);
  });
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, target))) return true;
    const headings = anchor ? (read(target).match(/(?<=^#+ ).*/gm) ?? []) : [];
    return (
      anchor &&
      !headings.some(
        (heading) =>
          heading
            .toLowerCase()
            .replace(/[^\w -]/g, '')
            .replaceAll(' ', '-') === anchor,
      )
    );
  });

  expect(broken.map(([link]) => link)).toEqual([]);
});
