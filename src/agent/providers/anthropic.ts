import Anthropic from '@anthropic-ai/sdk';
import type { Provider } from '../../config/providers/provider.js';
import { postMessages } from './anthropic-client.js';
import type { ModelApi } from './exchange.js';
import { messagesApi } from './messages.js';
import type { Transport } from './transport.js';

/** Anthropic, and the servers that speak its Messages API. */
export function connect({ baseUrl, apiKey, headers }: Provider, transport: Transport): ModelApi {
  const url = new URL(baseUrl);
  const client = new Anthropic({
    ...transport,
    // The SDK adds `/v1` itself, and other tools teach users to write it.
    baseURL: url.origin + url.pathname.replace(/(?:\/v1(?:\/messages)?)?\/*$/, ''),
    defaultQuery: Object.fromEntries(url.searchParams),
    // With no key, the SDK would look for one in the environment and on the disk.
    apiKey: apiKey ?? 'none',
    openTelemetry: false,
  });
  return messagesApi(postMessages(client, headers));
}
