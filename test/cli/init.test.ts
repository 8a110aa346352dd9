import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { parseConfig } from '../../src/config/parse-config.js';
import { DEFAULT_CONFIG } from '../../src/config/repository.js';
import { diffjury } from '../api/run-cli.js';
import { TestRepository } from '../stand-ins/repository.js';

const PATH = '.github/diffjury.yml';

let repository: TestRepository;
beforeEach(async () => void (repository = await TestRepository.create()));
afterEach(() => repository.remove());

const init = (...args: string[]): ReturnType<typeof diffjury> =>
  diffjury(['init', '--repo', repository.dir, ...args]);
const read = (path: string): Promise<string> => readFile(join(repository.dir, path), 'utf8');

test('from any folder, it writes a file at the top that means the defaults', async () => {
  await repository.write({ 'src/a.js': '' });

  expect(await diffjury(['init', '--repo', join(repository.dir, 'src')])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(`Wrote ${PATH}`),
  });
  expect(parseConfig({ path: PATH, text: await read(PATH) })).toMatchObject({
    config: DEFAULT_CONFIG,
    notices: [],
  });
});

test('its examples are valid once uncommented, for diffjury and by the schema that it names', async () => {
  await init('--schema');
  const text = (await read(PATH)).replace(/^#(?! \S)/gm, '');
  const schema = await read(`.github/${/\$schema=(.+)/.exec(text)?.[1]}`);

  expect(parseConfig({ path: PATH, text })).toMatchObject({
    config: { language: 'German', reviewers: { style: false }, instructions: [{ paths: ['db/**'] }] },
    notices: [],
  });
  expect(new Ajv({ allowUnionTypes: true }).validate(JSON.parse(schema) as object, parse(text))).toBe(true);
});

test.each([PATH, '.github/Diffjury.YAML'])('it leaves an existing %s alone', async (path) => {
  await repository.write({ [path]: 'fail_on: major\n' });

  expect(await init()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`${path} exists already`),
  });
  expect(await readdir(join(repository.dir, '.github'))).toHaveLength(1);
  expect(await init('--schema')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('$schema=') });
  expect(await readdir(join(repository.dir, '.github'))).toHaveLength(2);
  expect(await read(path)).toBe('fail_on: major\n');
});

test('it writes no file that would take the place of .diffjury.yml, and so end its gate', async () => {
  await repository.write({ '.diffjury.yml': 'fail_on: major\n' });

  expect(await init()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('.diffjury.yml exists already'),
  });
  expect((await init('--schema')).stdout).toContain('$schema=.github/diffjury.schema.json');
  expect(await readdir(join(repository.dir, '.github'))).toEqual(['diffjury.schema.json']);
});

test('it names a .github that is not a folder', async () => {
  await repository.write({ '.github': 'a file' });

  expect(await init()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Cannot write in .github'),
  });
});

test('it needs a repository', async () => {
  await repository.write({ '.git': null });

  expect(await init()).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('is not a git repository'),
  });
});
