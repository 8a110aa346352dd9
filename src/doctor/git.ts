import { fail, isAtLeastVersion, ok, type Diagnosis } from '../domain/diagnosis.js';
import { type Environment, Git } from '../git/git.js';

/** The first that takes configuration from the environment, which keeps tokens off the command line. */
const OLDEST = '2.31';

export async function checkGit(env: Environment): Promise<Diagnosis[]> {
  const stdout = await new Git('.', env).text(['--version']).catch(() => '');
  const version = /\d+(?:\.\d+)+/.exec(stdout)?.[0];
  if (!version) return [fail(`git is not on PATH. Install git ${OLDEST} or later.`)];
  return [
    isAtLeastVersion(version, OLDEST)
      ? ok(`Version ${version}.`)
      : fail(`Version ${version} is too old. Install ${OLDEST} or later.`),
  ];
}
