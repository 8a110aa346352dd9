import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Network } from '../../config/network.js';
import { fetchThrough } from '../../config/routes.js';
import type { Launch } from './launch.js';
import { LARGEST_ANSWER_MB, ServerFailure } from './server-failure.js';

const LARGEST_ANSWER_BYTES = LARGEST_ANSWER_MB * 1024 * 1024;

export type ServerTransport = StdioClientTransport | StreamableHTTPClientTransport;

export interface TransportEvents {
  /** An answer was lost on the way, for which the SDK would wait until the call's timeout. */
  onBroken(failure: ServerFailure): void;
  onStderr(text: string): void;
}

export function transportTo({ address, network }: Launch, events: TransportEvents): ServerTransport {
  if ('url' in address) {
    return new StreamableHTTPClientTransport(new URL(address.url), {
      requestInit: { headers: address.headers },
      fetch: (url, init) => fetchWithinLimit(network, url, init, events),
    });
  }
  // Of this process's variables the SDK passes on only HOME, LOGNAME, PATH, SHELL, TERM and USER.
  const transport = new StdioClientTransport({
    ...address,
    stderr: 'pipe',
    maxBufferSize: LARGEST_ANSWER_BYTES,
  });
  transport.stderr?.on('data', (chunk) => events.onStderr(String(chunk)));
  transport.onerror = ({ message }) => {
    if (message.includes('exceeded maximum size')) events.onBroken(ServerFailure.tooLarge());
  };
  return transport;
}

async function fetchWithinLimit(
  network: Network | undefined,
  url: string | URL,
  init: RequestInit | undefined,
  events: TransportEvents,
): Promise<Response> {
  // A GET that resumes no answer asks for an endless stream of notifications, which nothing here reads.
  if (init?.method === 'GET' && !new Headers(init.headers).has('last-event-id'))
    return new Response(null, { status: 405 });
  const response = await fetchThrough(network, url, init);
  return response.body ? new Response(withinLimit(response.body, events), response) : response;
}

async function* withinLimit(
  body: AsyncIterable<Uint8Array>,
  events: TransportEvents,
): AsyncIterable<Uint8Array> {
  let bytes = 0;
  try {
    for await (const chunk of body) {
      if ((bytes += chunk.length) > LARGEST_ANSWER_BYTES) throw ServerFailure.tooLarge();
      yield chunk;
    }
  } catch (error) {
    events.onBroken(
      error instanceof ServerFailure ? error : new ServerFailure('unreachable', 'its answer broke off'),
    );
    throw error;
  }
}
