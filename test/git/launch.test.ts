import { existsSync } from 'node:fs';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Git } from '../../src/git/git.js';
import { type Launch, spawnGit } from '../../src/git/launch.js';
import { Shell } from '../../src/git/shell.js';
import { Shells } from '../../src/git/shells.js';
import { isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';
import { eventually } from '../support/eventually.js';

const env = { ...isolatedGitEnv(), INHERITED: 'from the service', 'ODD-NAME': 'set' };
/** Each of these is `/bin/sh` on some systems. */
const OTHER_SHELLS = ['/bin/bash', '/bin/busybox'].filter((program) => existsSync(program));
const pools = ['/bin/sh', ...OTHER_SHELLS].map((program) => ({ program, shells: new Shells(env, program) }));
let repository: TestRepository;
beforeAll(async () => void (repository = await TestRepository.create()));
afterAll(async () => {
  for (const { shells } of pools) shells.close();
  await repository.remove();
});

/** The arguments that make git run a script. */
const script = (text: string): string[] => ['-c', `alias.script=!${text}`, 'script'];

describe.each<[string, Launch]>([
  ['as a child', spawnGit],
  ...pools.map(({ program, shells }): [string, Launch] => [`from ${program}`, shells.launch]),
])('git, started %s,', (_, launch) => {
  const open = (directory = repository.dir): Git => new Git(directory, env, launch);

  test('gets its arguments, variables and input as they are', async () => {
    const pieces = [
      "'",
      '"',
      '\\',
      '\n',
      '\r',
      ' ',
      '$HOME',
      '$(echo a)',
      '`',
      ';',
      '*',
      '%s',
      '-n',
      'é',
      '😀',
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
    const echo = script(String.raw`f() { printf '%s\0' "$1" "$GIVEN"; cat; }; f`);

    await fc.assert(
      fc.asyncProperty(texts, texts, fc.array(texts, { maxLength: 3 }), async (argument, GIVEN, fields) => {
        const input = fields.join('\0');
        const output = await open().bytes([...echo, argument], { env: { GIVEN }, input });
        expect(output.toString()).toBe([argument, GIVEN, input].join('\0'));
      }),
      { seed: 9, numRuns: 20 },
    );
  });

  test('sees no variable that was taken away, or given to an earlier run', async () => {
    const show = script('echo "$INHERITED,$TOKEN"');

    expect(
      await open().text(show, { env: { INHERITED: undefined, 'ODD-NAME': undefined, TOKEN: 'one' } }),
    ).toBe(',one');
    expect(await open().text(show)).toBe('from the service,');
  });

  test('gives large outputs of any bytes whole, side by side', async () => {
    const contents = [0, 1, 65_535, 300_000].map((length) =>
      Buffer.from(Array.from({ length }, (_, at) => at)),
    );
    const outputs = contents.map(async (bytes, index) => {
      await writeFile(join(repository.dir, `${index}.bin`), bytes);
      return (await open().bytes(script(`cat ${index}.bin`))).equals(bytes);
    });

    expect(await Promise.all(outputs)).toEqual([true, true, true, true]);
  });

  test('fails with its own words, unless the exit code is allowed', async () => {
    const fail = script('echo half; echo no such thing >&2; exit 1');

    await expect(open().text(fail)).rejects.toThrow('failed: no such thing');
    expect(await open().text(fail, { allow: [1], input: 'unread\n'.repeat(20_000) })).toBe('half');
    await expect(open(join(repository.dir, 'gone')).text(['version'], { allow: [1] })).rejects.toThrow(/git/);
    expect(await open().text(script('echo next'))).toBe('next');
  });

  test.each([20_000, 100_000])('gets all of %d fields of input', async (count) => {
    expect(await open().fields(script('cat'), { input: 'a\0'.repeat(count) })).toHaveLength(count);
  });

  test('names the signal that killed it, and none of its variables', async () => {
    const run = open().text(script('kill -KILL $PPID'), { env: { TOKEN: 'one' } });

    await expect(run).rejects.toHaveProperty('message', 'git -c failed: SIGKILL');
  });

  test('says when it is missing', async () => {
    await expect(open().text(['version'], { env: { PATH: repository.dir } })).rejects.toThrow(
      'git is not installed',
    );
  });

  test('is stopped when it takes too long', async () => {
    const file = join(await mkdtemp(join(repository.dir, 'slow-')), 'stopped');
    const slow = script(`trap 'kill $!; touch "$FILE"' TERM; sleep 50 & wait`);

    await expect(open().text(slow, { env: { FILE: file }, timeoutMs: 700 })).rejects.toThrow(
      'it took too long',
    );

    await eventually('it has been stopped', () => existsSync(file));
    expect(await open().text(script('echo next'))).toBe('next');
  });
});

test.each(['INT', 'TERM', 'KILL'])('a command fails when its shell gets SIG%s', async (signal) => {
  const shell = new Shell(env);

  expect(await shell.run(`(kill -${signal} $$; exec sleep 5)`)).toHaveProperty(
    'ending',
    'it was stopped by a signal',
  );
  expect(shell.isAlive).toBe(false);
  shell.kill();
});
