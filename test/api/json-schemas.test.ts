import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { buildJsonSchema, SCHEMA_FILES } from '../../src/api/json-schemas.js';
import { operatorConfigSchema } from '../../src/config/operator.js';
import { repositoryConfigSchema } from '../../src/config/repository.js';
import { parseYaml } from '../../src/config/yaml-file.js';

const FOLDER = new URL('../../schemas/', import.meta.url);
const ajv = new Ajv({ allowUnionTypes: true });
const read = (file: string): object => JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8')) as object;
const FILES = {
  repository: { editor: ajv.compile(read('repository.schema.json')), product: repositoryConfigSchema },
  operator: { editor: ajv.compile(read('operator.schema.json')), product: operatorConfigSchema },
};

test('schemas/ is current; if not, run `npm run schemas`', () => {
  expect(Object.fromEntries(readdirSync(FOLDER).map((file) => [file, read(file)]))).toEqual(
    Object.fromEntries(SCHEMA_FILES.map((file) => [file, buildJsonSchema(file)])),
  );
});

test('an editor is told the choices, default and meaning of an option', () => {
  expect(buildJsonSchema('repository.schema.json').properties?.fail_on).toMatchObject({
    enum: ['critical', 'major', 'minor', 'info', 'never'],
    default: 'never',
    description: expect.stringContaining('fails'),
  });
});

test.each<[keyof typeof FILES, string, boolean]>([
  [
    'repository',
    '{ fail_on: major, ignore: ["vendor/**"], reviewers: { style: false }, language: German }',
    true,
  ],
  ['repository', 'ignore: vendor/', true],
  ['repository', 'instructions: [Be brief., { paths: db/, text: Mind the locks. }]', true],
  ['repository', 'custom_reviewers: [{ name: a11y, prompt: Check the labels. }]', true],
  ['repository', 'fail_on: sometimes', false],
  ['repository', 'fail_on_risk: 101', false],
  ['repository', 'ignore: [7]', false],
  ['repository', 'budget: { usd_per_review: 100 }', false],
  ['repository', 'custom_reviewers: [{ name: a11y }]', false],
  ['operator', 'budget: { tokens_per_review: 1000000, usd_per_review: 2 }', true],
  ['operator', 'mcp_servers: { git: { command: uvx, args: [--port, 8080], tools: git_log } }', true],
  [
    'operator',
    'mcp_servers: { a: { command: a, analyzers: [{ tool: t, arguments: { x: [1, { y: z }] } }] } }',
    true,
  ],
  ['operator', 'budget: { usd_per_week: 2 }', false],
  ['operator', 'budget: plenty', false],
])('an editor and diffjury agree on the %s file "%s"', (file, yaml, valid) => {
  const { editor, product } = FILES[file];

  expect([editor(parse(yaml)), !parseYaml<unknown>(yaml, product).problems]).toEqual([valid, valid]);
});
