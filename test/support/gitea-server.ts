import { randomBytes } from 'node:crypto';
import { chown, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { execa, type Options } from 'execa';
import { UsageError } from '../../src/domain/errors.js';
import { eventually } from './eventually.js';
import { freePort } from './redis.js';

const HOW_TO_GET = `Install it with \`micromamba create -p DIR -c conda-forge gitea\`, or download it from https://about.gitea.com. Then put it on PATH, or set GITEA to the program, such as DIR/bin/gitea.`;
/** Gitea refuses to run as root. */
const NOBODY = { uid: 65_534, gid: 65_534 };
const ADMINISTRATOR = 'site-admin';

export interface GiteaOptions {
  /** Such as `/git`, for a Gitea that is installed under a path. */
  subPath?: string;
  /** The most items on a page of its API. A small one makes every list need paging. */
  pageSize?: number;
}

/** An account, and the API as that account sees it. */
export class GiteaUser {
  constructor(
    private readonly url: string,
    readonly login: string,
    readonly password: string,
    readonly token: string,
  ) {}

  /** `path` follows `/api/v1`. It rejects, with the `status`, unless the request succeeds. */
  api<Answer = unknown>(method: string, path: string, body?: object): Promise<Answer> {
    return send(`${this.url}/api/v1${path}`, method, `token ${this.token}`, body);
  }

  /** Every page of a list that Gitea pages. */
  async list<Item>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; ; page++) {
      const more =
        (await this.api<Item[] | null>('GET', `${path}${path.includes('?') ? '&' : '?'}page=${page}`)) ?? [];
      if (more.length === 0) return items;
      items.push(...more);
    }
  }

  /** The same account with another token. */
  async withToken(name: string, scopes: readonly string[]): Promise<GiteaUser> {
    const { sha1 } = await this.manageTokens<{ sha1: string }>('POST', '', { name, scopes });
    return new GiteaUser(this.url, this.login, this.password, sha1);
  }

  async revokeToken(name: string): Promise<void> {
    await this.manageTokens('DELETE', `/${name}`);
  }

  /** An address that git can push to as this account. */
  gitUrl(fullName: string): string {
    return `${this.url.replace('//', `//${this.login}:${this.token}@`)}/${fullName}.git`;
  }

  /** Tokens are managed with the password alone. */
  private manageTokens<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const basic = Buffer.from(`${this.login}:${this.password}`).toString('base64');
    return send(`${this.url}/api/v1/users/${this.login}/tokens${path}`, method, `Basic ${basic}`, body);
  }
}

export interface GiteaServer {
  /** A value for GITEA_URL. */
  url: string;
  admin: GiteaUser;
  /** An ordinary account, whose token has every scope. */
  createUser(login: string): Promise<GiteaUser>;
  /** An account's requests as Gitea logged them, each as a method and a path. */
  listRequests(login: string): Promise<string[]>;
  /** Ends the server and deletes its files. */
  stop(): Promise<void>;
}

/** A throw-away Gitea on a free loopback port: the program that `GITEA` names, or the one on PATH. */
export async function startGitea({ subPath = '', pageSize = 50 }: GiteaOptions = {}): Promise<GiteaServer> {
  const named = process.env.GITEA || 'gitea';
  const program = named.includes('/') ? resolve(named) : named;
  const folder = await mkdtemp(join(tmpdir(), 'diffjury-gitea-'));
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}${subPath}`;
  const password = randomBytes(9).toString('hex');
  const config = ['--config', join(folder, 'app.ini'), '--work-path', folder];
  const account = process.getuid?.() === 0 ? NOBODY : undefined;
  // conda-forge's Gitea comes with its own git.
  const path = [...(isAbsolute(program) ? [dirname(program)] : []), process.env.PATH].join(delimiter);
  const options = {
    ...account,
    cwd: folder,
    env: { PATH: path, HOME: folder, USER: 'gitea' },
    extendEnv: false,
  } satisfies Options;

  try {
    await writeFile(join(folder, 'app.ini'), writeConfig(folder, port, subPath, pageSize));
    if (account)
      for (const each of [folder, join(folder, 'app.ini')]) await chown(each, account.uid, account.gid);
    const { failed, code, shortMessage } = await execa(program, ['--version'], { ...options, reject: false });
    if (failed) throw explainMissing(program, code ?? shortMessage ?? '', account !== undefined);
    await execa(program, [...config, 'migrate'], options);
    const identity = ['--username', ADMINISTRATOR, '--password', password, '--email', 'admin@example.com'];
    const create = ['admin', 'user', 'create', '--admin', '--must-change-password=false', ...identity];
    await execa(program, [...config, ...create], options);
  } catch (error) {
    await remove();
    throw error;
  }

  const log = join(folder, 'output.log');
  const output = { file: log, append: true };
  const server = execa(program, [...config, 'web'], { ...options, stdout: output, reject: false });
  const stop = async (): Promise<void> => {
    server.kill('SIGKILL');
    await server;
    await remove();
  };
  const signIn = (login: string, secret: string): Promise<GiteaUser> =>
    new GiteaUser(url, login, secret, '').withToken('all', ['all']);
  try {
    await eventually('Gitea answers', async () => {
      if (server.exitCode !== null)
        throw new Error(`Gitea ended early:\n${(await server).stderr}\n${await readFile(log, 'utf8')}`);
      return (await fetch(`${url}/api/v1/version`).catch(() => undefined))?.ok ?? false;
    });
    const admin = await signIn(ADMINISTRATOR, password);
    const createUser = async (username: string): Promise<GiteaUser> => {
      const fields = { username, password: randomBytes(9).toString('hex'), email: `${username}@example.com` };
      await admin.api('POST', '/admin/users', { ...fields, must_change_password: false });
      return signIn(username, fields.password);
    };
    const listRequests = async (login: string): Promise<string[]> =>
      (await readFile(join(folder, 'log', 'access.log'), 'utf8'))
        .split('\n')
        .flatMap((line) => (line.startsWith(`${login} `) ? line.slice(login.length + 1) : []));
    return { url, admin, createUser, listRequests, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function explainMissing(program: string, cause: string, isRoot: boolean): UsageError {
  const asNobody = isRoot ? ' Under root it is run as nobody, who must be able to read its folder.' : '';
  return new UsageError(`Gitea could not be run (${program}: ${cause}). ${HOW_TO_GET}${asNobody}`);
}

async function send<Answer>(
  url: string,
  method: string,
  authorization: string,
  body?: object,
): Promise<Answer> {
  const headers = { authorization, 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
  const { ok, status } = response;
  const text = await response.text();
  if (!ok)
    throw Object.assign(new Error(`${method} ${url} was answered with ${status}: ${text}`), { status });
  return (text ? JSON.parse(text) : undefined) as Answer;
}

function writeConfig(folder: string, port: number, subPath: string, pageSize: number): string {
  return `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}${subPath}/
LOCAL_ROOT_URL = http://127.0.0.1:${port}${subPath}/
USE_SUB_URL_PATH = ${subPath !== ''}
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = ${join(folder, 'gitea.db')}
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[api]
MAX_RESPONSE_ITEMS = ${pageSize}
DEFAULT_PAGING_NUM = ${Math.min(pageSize, 30)}
[webhook]
ALLOWED_HOST_LIST = loopback
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
ROOT_PATH = ${join(folder, 'log')}
logger.access.MODE = access
ACCESS_LOG_TEMPLATE = {{.Identity}} {{.Ctx.Req.Method}} {{.Ctx.Req.URL.Path}}
[log.access]
MODE = file
LEVEL = Info
FILE_NAME = access.log
FLAGS = none
`;
}
