import { STATUS_CODES } from 'node:http';
import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';
import { type Dispatcher, request } from 'undici';

const MOST_REDIRECTS = 20;
/** Only gzip is asked for, but a proxy may not heed that. */
const UNPACKERS = new Map([
  ...['gzip', 'x-gzip', 'deflate'].map((name) => [name, promisify(unzip)] as const),
  ['br', promisify(brotliDecompress)],
]);

/** What the hosts' and the models' clients read of a `Response`. Its body can be read more than once. */
export type LeanResponse = Pick<
  Response,
  'url' | 'redirected' | 'status' | 'statusText' | 'ok' | 'headers' | 'text' | 'json' | 'arrayBuffer'
>;

export interface LeanRequest extends Pick<RequestInit, 'method' | 'signal' | 'redirect'> {
  headers?: Headers | Record<string, string>;
  body?: string;
}

/**
 * `fetch` for text that is sent and read whole. The real one builds web streams and weak references for each
 * request, which come to a tenth of a review's CPU time.
 */
export async function fetchLean(
  url: string | URL,
  { method = 'GET', headers, body, signal, redirect, dispatcher }: LeanRequest & { dispatcher: Dispatcher },
): Promise<LeanResponse> {
  const answer = await request(url, {
    dispatcher,
    method: method as Dispatcher.HttpMethod,
    headers: {
      ...(headers instanceof Headers ? Object.fromEntries(headers) : headers),
      'accept-encoding': 'gzip',
    },
    body,
    signal,
    // As in `fetch`, `Authorization` stays behind when the origin changes. But only a 303 turns a write into a read.
    maxRedirections: redirect === 'manual' ? 0 : MOST_REDIRECTS,
  });
  const bytes = readBody(answer);
  // It is read at once, to free the connection. A failure reaches whoever asks for it.
  bytes.catch(() => undefined);
  const text = async (): Promise<string> => new TextDecoder().decode(await bytes);
  const { history = [url] } = (answer.context ?? {}) as { history?: URL[] };
  // undici hands the last redirect on, which Octokit would take for a success.
  if (history.length > MOST_REDIRECTS) throw new Error('redirect count exceeded');
  return {
    url: String(history.at(-1)),
    redirected: history.length > 1,
    status: answer.statusCode,
    statusText: STATUS_CODES[answer.statusCode] ?? '',
    ok: answer.statusCode < 300,
    // undici reads a header as UTF-8, and `Headers` takes only bytes.
    headers: new Headers(
      Object.entries(answer.headers).map(([name, value]) => [
        name,
        Buffer.from([value].flat().join(', ')).toString('latin1'),
      ]),
    ),
    text,
    json: async () => JSON.parse(await text()) as unknown,
    arrayBuffer: () => bytes,
  };
}

async function readBody({ body, headers }: Dispatcher.ResponseData): Promise<ArrayBuffer> {
  const sent = await body.arrayBuffer();
  const unpack = UNPACKERS.get(String(headers['content-encoding']).toLowerCase());
  return unpack && sent.byteLength > 0 ? new Uint8Array(await unpack(sent)).buffer : sent;
}
