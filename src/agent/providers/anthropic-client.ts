import { APIConnectionError, APIError, type BaseAnthropic } from '@anthropic-ai/sdk';
import { ReviewFailure } from '../../domain/errors.js';
import { ServerError, Unreachable } from '../server-error.js';
import type { Post } from './exchange.js';

/** Posts through either of Anthropic's SDKs, and gives its failures the gateway's names. */
export function postMessages(client: BaseAnthropic, defaultHeaders?: Record<string, string>): Post {
  // No option stops the SDK from adding ANTHROPIC_CUSTOM_HEADERS, which may hold another server's key.
  Object.assign(Reflect.get(client, '_options') as object, { defaultHeaders });
  return async (body, options) => {
    try {
      return await client.post('/v1/messages', { body, ...options });
    } catch (error) {
      if (error instanceof APIConnectionError)
        throw error.cause instanceof ReviewFailure ? error.cause : new Unreachable(error);
      if (!(error instanceof APIError)) throw error;
      const { status, error: answer, message, headers } = error as APIError;
      throw status ? new ServerError(status, answer ?? message.replace(/^\d+ /, ''), headers) : error;
    }
  };
}
