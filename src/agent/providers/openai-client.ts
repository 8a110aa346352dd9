import OpenAI, { APIConnectionError, APIError } from 'openai';
import type { Provider } from '../../config/providers/provider.js';
import { ServerError, Unreachable } from '../server-error.js';
import type { Post } from './exchange.js';
import type { Transport } from './transport.js';

class Client extends OpenAI {
  constructor({ baseUrl, apiKey, headers }: Provider, transport: Transport) {
    super({ ...transport, baseURL: baseUrl, apiKey: apiKey ?? 'none', organization: null, project: null });
    // The SDK has added those of OPENAI_CUSTOM_HEADERS, which may be meant for another server.
    this._options.defaultHeaders = headers;
  }

  /** The SDK keeps only a body's `error`, and not every server has one. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, body ?? { message: text }, text, headers);
  }
}

/** Gives the way to post to a path under an address of the provider. The address's query stays a query. */
export type Route = (address: string, path: string) => Post;

export function openClient(provider: Provider, transport: Transport): Route {
  const client = new Client(provider, transport);
  // The SDK's own methods read an answer's fields before an error inside a 200 body can be seen.
  return (address, path) => async (body, options) => {
    const url = new URL(address);
    url.pathname = url.pathname.replace(/\/*$/, () => path);
    try {
      return await client.post(url.href, { body, ...options });
    } catch (error) {
      if (error instanceof APIConnectionError) throw new Unreachable(error);
      const { status, error: answer, headers } = error as APIError;
      throw error instanceof APIError && status ? new ServerError(status, answer, headers) : error;
    }
  };
}
