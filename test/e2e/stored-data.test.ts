import { mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { runCli } from '../../src/cli/program.js';
import type { Figures } from '../../src/pull/learning/feedback-figures.js';
import { KEYS, toScope } from '../../src/store/keys.js';
import { Store } from '../../src/store/store.js';
import { type Finished, runHere } from '../one-shot/shell.js';
import type { StandInPull } from '../stand-ins/github/index.js';
import { startTestRedis, type TestRedis } from '../support/redis.js';
import { liveIn } from './lived-in.js';
import { useDeployment } from './rig.js';

/** Written by the first release. Every later one must open it, so it is never regenerated. */
const FORMAT_1 = fileURLToPath(new URL('../fixtures/export-format-1.jsonl', import.meta.url));

const rig = useDeployment({ settings: { DIFFJURY_POLL_SECONDS: '600' } });
let pull: StandInPull;
let spare: TestRedis;
let spareStore: Store;

beforeAll(async () => {
  [{ pull }, spare] = await Promise.all([liveIn(rig.app), startTestRedis()]);
  spareStore = new Store(new Redis(spare.url));
});
beforeEach(() => spareStore.redis.flushall().then(() => undefined));
afterAll(async () => {
  spareStore.redis.disconnect();
  await spare.stop();
});

const diffjury = (args: string[], settings = {}): Promise<Finished> =>
  runHere((context) => runCli(args, context), { ...rig.app.settings, ...settings });
const inSpare = (...args: string[]): Promise<Finished> => diffjury(args, { REDIS_URL: spare.url });
const rowsOf = ({ stdout }: Finished): Record<string, unknown>[] =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Record<string, unknown>);

async function saved(text: string | Buffer): Promise<string> {
  const path = join(rig.app.dataDir, 'saved.jsonl');
  await writeFile(path, text);
  return path;
}

describe('diffjury feedback', () => {
  test('gives each rate with its count, by repository, reviewer, rule and prompt', async () => {
    const { stdout } = await diffjury(['feedback']);

    expect(stdout).toMatch(/acme\/shop-1 +4 +67% \(2\/3\) +33% \(1\/3\) +33% \(1\/3\) +[\d.]+ s \(3\)/);
    expect(stdout).toMatch(/\ncorrectness +4 +67% \(2\/3\)/);
    expect(stdout).toMatch(/correctness\/wrong-value +2 +100% \(2\/2\) +0% \(0\/2\)/);
    expect(stdout).toMatch(/Prompt version.*\ncorrectness \w+ +4/);
  });

  test('exports each decision, and each lesson with its pull request', async () => {
    const decisions = rowsOf(await diffjury(['feedback', '--format', 'JSONL']));
    const lessons = rowsOf(
      await diffjury(['feedback', '--format', 'lessons', '--repository', 'ACME/shop-1']),
    );

    expect(decisions.map(({ kind, state = kind }) => String(state)).sort()).toEqual([
      'accepted',
      'false_positive',
      'fixed',
      'missed',
      'open',
    ]);
    expect(lessons.map(({ kind, pull: number }) => `${String(kind)} ${String(number)}`).sort()).toEqual([
      'dismissed 1',
      'missed 1',
      'rule 1',
    ]);
  });

  test('exports cases on which eval scores the same model as the team did', async () => {
    const cases = await saved((await diffjury(['feedback', '--format', 'cases'])).stdout);
    const repos = join(rig.app.dataDir, 'repos');
    await mkdir(dirname(join(repos, pull.repository.fullName)), { recursive: true });
    await symlink(pull.repository.work.dir, join(repos, pull.repository.fullName));
    const { stdout } = await diffjury(['eval', cases, '--repos', repos, '--verbose']);

    expect(stdout).toMatch(/\nall +3 +0 +1 /);
    expect(stdout).toMatch(/silent.*wrong\.js|wrong\.js.*silent/is);
  });

  test('names the stored repositories when it is given another', async () => {
    expect(await diffjury(['feedback', '--repository', 'shop'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('acme/shop-1'),
    });
  });
});

describe('diffjury data', () => {
  test('moves everything to another Redis, where it still expires', async () => {
    const path = join(rig.app.dataDir, 'backup.jsonl');
    await diffjury(['data', 'export', path]);
    expect(await inSpare('data', 'import', path)).toMatchObject({
      exitCode: 0,
      stdout: 'Imported 1 repository.\n',
    });

    const entries = (rows: Record<string, unknown>[]): unknown[] =>
      rows.flatMap(({ key, value, seconds_left }) => (key ? [[key, value, seconds_left !== undefined]] : []));
    const copy = rowsOf(await inSpare('data', 'export'));
    expect(entries(copy)).toEqual(
      entries(rowsOf({ exitCode: 0, stderr: '', stdout: await readFile(path, 'utf8') })),
    );
    const lasting = copy.filter(({ key, seconds_left }) => key && !seconds_left).map(({ key }) => key);
    expect(lasting).toEqual([KEYS.polls, KEYS.repositories]);
  });

  test.each([
    ['as it is', (text: string) => text],
    [
      'with CRLF, a byte-order mark and empty lines',
      (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n\r\n')}`,
    ],
  ])('opens the export of format 1 %s', async (_, edit) => {
    await inSpare('data', 'import', await saved(edit(await readFile(FORMAT_1, 'utf8'))));

    const { total } = JSON.parse((await inSpare('feedback', '--format', 'json')).stdout) as Figures;
    expect(total).toMatchObject({
      findings: 4,
      useful: { count: 2, of: 3 },
      missed: { count: 1 },
      time: { reviews: 3 },
    });
    const [scope = ''] = (await spareStore.repositories.all()).map(toScope);
    const record = await spareStore.pulls.load({ scope, pull: 1 });
    expect([record?.run?.state, record?.comments.length, record?.rules.fail_on]).toEqual([
      'done',
      4,
      'major',
    ]);
    expect((await spareStore.history(scope).details(1, 1))?.findings).toHaveLength(4);
    expect(await spareStore.learning(scope).lessons()).toHaveLength(3);
  });

  test.each<[string, (text: string) => string | Buffer]>([
    ['is incomplete', (text) => text.split('\n').slice(0, -3).join('\n')],
    [
      'is damaged at line 4',
      (text) => text.split('\n').with(3, '{"key":"other:key","type":"string","value":""}').join('\n'),
    ],
    ['has format 2', (text) => text.replace('"format":1', '"format":2')],
    ['is not the UTF-8 output', (text) => Buffer.from(text, 'utf16le')],
    ['is empty', () => '\n'],
  ])('imports nothing from a file that %s', async (cause, spoil) => {
    const result = await inSpare('data', 'import', await saved(spoil(await readFile(FORMAT_1, 'utf8'))));

    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
    expect(await spareStore.redis.keys('*')).toEqual([KEYS.format]);
  });

  test('overwrites a repository only when told to', async () => {
    await inSpare('data', 'import', FORMAT_1);

    expect(await inSpare('data', 'import', FORMAT_1)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--replace'),
    });
    expect((await inSpare('data', 'import', FORMAT_1, '--replace')).exitCode).toBe(0);
  });

  test.each([
    ['--repository', 'acme/shop-1', /:repo:|:polls/],
    ['--installation', '1', /:repo:|:polls|:installation:/],
  ])('deletes by %s', async (flag, value, gone) => {
    await inSpare('data', 'import', FORMAT_1);
    expect((await inSpare('data', 'delete')).exitCode).toBe(2);

    expect((await inSpare('data', 'delete', flag, value)).stdout).toBe('Deleted the data of acme/shop-1.\n');
    expect((await spareStore.redis.keys('*')).join()).not.toMatch(gone);
    expect((await inSpare('data', 'list')).stdout).toBe('Nothing is stored.\n');
  });

  test('leaves alone a Redis that a later release has written', async () => {
    await spareStore.redis.set(KEYS.format, 2);

    expect(await inSpare('data', 'list')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Upgrade diffjury'),
    });
  });
});
