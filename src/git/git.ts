import { devNull } from 'node:os';
import { type Environment, type Launch, spawnGit, TOO_SLOW } from './launch.js';

export type { Environment };

export interface RunOptions {
  input?: string;
  env?: Environment;
  /** Exit codes besides 0 that are answers, not failures. */
  allow?: readonly number[];
  timeoutMs?: number;
}

export class GitError extends Error {
  override readonly name = 'GitError';
}

/** Runs git in one folder, with one environment. */
export class Git {
  constructor(
    readonly directory: string,
    private readonly env: Environment,
    private readonly launch: Launch = spawnGit,
  ) {}

  /** A git for a repository of our own, which no setting of the user or the machine reaches. */
  static isolated(gitDirectory: string, env: Environment, launch?: Launch): Git {
    // Certificate settings say whom to trust on the network, and have no bearing on a diff.
    const kept = Object.entries(env).filter(([name]) => !/^GIT_(?!SSL_|EXEC_PATH)/.test(name));
    return new Git(
      gitDirectory,
      {
        ...Object.fromEntries(kept),
        GIT_DIR: gitDirectory,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: devNull,
        GIT_ATTR_NOSYSTEM: '1',
        GIT_LITERAL_PATHSPECS: '1',
        GIT_TERMINAL_PROMPT: '0',
        // git also looks for attributes and ignore rules under these two.
        HOME: gitDirectory,
        XDG_CONFIG_HOME: gitDirectory,
        LC_ALL: 'C',
      },
      launch,
    );
  }

  async bytes(
    args: readonly string[],
    { input, env, allow = [], timeoutMs }: RunOptions = {},
  ): Promise<Buffer> {
    const invocation = { args, directory: this.directory, env: { ...this.env, ...env }, input, timeoutMs };
    const { stdout, stderr, ending } = await this.launch(invocation);
    if ([0, ...allow].some((code) => code === ending)) return stdout;
    throw new GitError(
      `git ${args[0]} failed: ${(ending !== TOO_SLOW && stderr.toString().trim()) || ending}`,
    );
  }

  /** The output without its final line break. */
  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  /** The fields of output made with `-z`. */
  async fields(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\0').slice(0, -1);
  }
}
