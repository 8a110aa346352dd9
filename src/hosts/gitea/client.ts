import pLimit, { type LimitFunction } from 'p-limit';
import { z } from 'zod';
import { requestThrough } from '../../config/routes.js';
import { describeError, describeRootCause, hasStatus, Refused, RetryLater } from '../../domain/errors.js';
import { clip, oneLine } from '../../domain/text.js';
import { VERSION } from '../../version.js';
import type { Server } from '../definition.js';
import { userSchema } from './payloads.js';

const TIMEOUT_MS = 30_000;
const DEFAULT_PAUSE_SECONDS = 60;
const MOST_REDIRECTS = 3;
/** A server may give fewer. */
const PAGE_SIZE = 50;

class GiteaError extends Error {
  override readonly name = 'GiteaError';

  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

interface Answer {
  status: number;
  headers: Headers;
  text: string;
}

/** Gitea's API as one token sees it. It repeats no request, and sends the token to `apiUrl` alone. */
export class GiteaClient {
  private login: string | undefined;
  private readonly turns = new Map<string, LimitFunction>();

  constructor(readonly server: Server) {}

  /** The token's account, if it has been looked up. */
  get knownLogin(): string | undefined {
    return this.login;
  }

  async getLogin(): Promise<string> {
    return (this.login ??= (await this.get('/user', userSchema)).login);
  }

  async get<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
    return this.parse(await this.request('GET', path), schema);
  }

  async getText(path: string): Promise<string> {
    return (await this.request('GET', path)).text;
  }

  /** For the lists that Gitea gives whole, whichever page is asked for. An empty one can be `null`. */
  async getAll<Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> {
    return (await this.get(path, z.array(item).nullable())) ?? [];
  }

  /** Reads every page, or up to the one that holds an item for which `isLast` is true. */
  async getPages<Item>(
    path: string,
    item: z.ZodType<Item>,
    isLast: (item: Item) => boolean = () => false,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1, longest = 1; ; page++) {
      const query = `${path.includes('?') ? '&' : '?'}limit=${PAGE_SIZE}&page=${page}`;
      const answer = await this.request('GET', path + query);
      const more = this.parse(answer, z.array(item).nullable()) ?? [];
      items.push(...more);
      longest = Math.max(longest, more.length);
      // Gitea hides others' unsent reviews after it has cut the pages, so a short or empty page is not the end.
      const total = answer.headers.get('x-total-count');
      if ((total ? page * longest >= Number(total) : more.length === 0) || more.some(isLast)) return items;
    }
  }

  /** It rejects with `Refused` where we may not write, which includes an archived repository. */
  async write(method: 'POST' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<unknown> {
    const answer = await this.request(method, path, body).catch((error: unknown) => {
      throw hasStatus(error, 403, 423) ? new Refused(describeError(error), { cause: error }) : error;
    });
    return answer.text ? this.parse(answer, z.unknown()) : undefined;
  }

  /** Runs `work` after this process's earlier work of the same key. */
  async inTurn(key: string, work: () => Promise<void>): Promise<void> {
    const turn = this.turns.get(key) ?? pLimit(1);
    this.turns.set(key, turn);
    try {
      await turn(work);
    } finally {
      if (turn.activeCount + turn.pendingCount === 0) this.turns.delete(key);
    }
  }

  private async request(method: string, path: string, body?: object): Promise<Answer> {
    const root = new URL(`${this.server.apiUrl}/`).href;
    let url = new URL(path.slice(1), root);
    for (let redirects = 0; ; redirects++) {
      const answer = await this.send(method, url, body);
      if (answer.status < 300) return answer;
      const location = answer.status < 400 && answer.headers.get('location');
      if (!location) throw this.explain(answer, `${method} ${path.replace(/\?.*/, '')}`);
      // A renamed repository answers so, before it acts on the request.
      url = new URL(location, url);
      if (!url.href.startsWith(root) || redirects === MOST_REDIRECTS) {
        const fix =
          'The token is not sent there. Set GITEA_URL to the address at which Gitea itself answers.';
        throw new GiteaError(`${this.server.webUrl} redirects to ${url.origin}${url.pathname}. ${fix}`, 502);
      }
    }
  }

  private async send(method: string, url: URL, body?: object): Promise<Answer> {
    const { token, webUrl, network } = this.server;
    try {
      const response = await requestThrough(network, url, {
        method,
        headers: {
          'user-agent': `diffjury/${VERSION}`,
          ...(token && { authorization: `token ${token}` }),
          ...(body && { 'content-type': 'application/json' }),
        },
        body: body && JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      throw new GiteaError(
        `${webUrl} cannot be reached (${describeRootCause(error as Error)}). Check GITEA_URL, and that Gitea is up.`,
        503,
      );
    }
  }

  private parse<Value>({ text }: Answer, schema: z.ZodType<Value>): Value {
    const json = parseJson(text);
    if (json === undefined)
      throw new GiteaError(`${this.server.webUrl} does not answer as Gitea does. Check GITEA_URL.`, 502);
    return schema.parse(json);
  }

  private explain({ status, headers, text }: Answer, request: string): Error {
    if (status === 429) {
      const seconds = Number(headers.get('retry-after')) || DEFAULT_PAUSE_SECONDS;
      return new RetryLater("Gitea's rate limit was reached", seconds * 1000);
    }
    // Its own words for this can quote the token.
    if (status === 401) {
      const fix = "Generate a new one under Settings > Applications in the bot's account.";
      return new GiteaError(
        `Gitea does not accept GITEA_TOKEN: it has expired, or was deleted. ${fix}`,
        status,
      );
    }
    const said = z.object({ message: z.string() }).safeParse(parseJson(text)).data?.message ?? '';
    const scope = /required.*?\[([\w: ]+)\]/.exec(said)?.[1];
    if (scope)
      return new GiteaError(`GITEA_TOKEN lacks the scope ${scope}. Generate a token that has it.`, status);
    const fix =
      status >= 500
        ? " Check that Gitea is up, and look in Gitea's log."
        : [403, 404].includes(status)
          ? " Check that the bot's account has write access to the repository."
          : '';
    const words = said && ` (${clip(oneLine(said), 200)})`;
    return new GiteaError(`Gitea answered ${request} with ${status}${words}.${fix}`, status);
  }
}

/** Undefined for a text that is not JSON, such as a proxy's error page. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}
