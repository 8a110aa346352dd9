import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../test/one-shot/shell.js';

/** The release whose data and comments must keep working. */
const RELEASED_COMMIT = 'a863033';

export interface Release {
  /** Holds its `dist/` and its own dependencies. */
  folder: string;
  remove(): Promise<void>;
}

/** The build in DIFFJURY_RELEASE_DIR, or else a fresh one from this clone's history. */
export async function getRelease(): Promise<Release> {
  const given = process.env.DIFFJURY_RELEASE_DIR;
  if (given) return { folder: resolve(given), remove: () => Promise.resolve() };

  const folder = await mkdtemp(join(tmpdir(), 'diffjury-release-'));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  try {
    await build(folder);
    return { folder, remove };
  } catch (error) {
    await remove();
    throw error;
  }
}

async function build(folder: string): Promise<void> {
  const archive = join(folder, 'source.tar');
  await execa('git', ['archive', '--output', archive, RELEASED_COMMIT], { cwd: ROOT }).catch(
    (cause: unknown) => {
      const fix = 'Run `git fetch --unshallow`, or set DIFFJURY_RELEASE_DIR to a build of it.';
      throw new Error(`The commit ${RELEASED_COMMIT} could not be read from this clone. ${fix}`, { cause });
    },
  );
  await execa('tar', ['-xf', archive], { cwd: folder });
  // npm alone may leave this machine, to fetch the dependencies. `npm run` would hand it this project's folder.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value]) =>
        !value?.startsWith('refused:') && !/^npm_(?:config_(?:local_)?prefix|package_)/.test(name),
    ),
  );
  const options = { cwd: folder, env, extendEnv: false };
  await execa('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], options);
  await execa('npm', ['run', 'build'], options);
}
