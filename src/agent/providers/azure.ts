import type { Provider } from '../../config/providers/provider.js';
import { chatApi } from './chat.js';
import { chatOrResponses } from './chat-or-responses.js';
import type { ModelApi } from './exchange.js';
import { openClient, type Route } from './openai-client.js';
import { responsesApi } from './responses.js';
import type { Transport } from './transport.js';

/** Azure OpenAI, where a model is a deployment: by its v1 API, or by the dated one that the address names. */
export function connect(provider: Provider, transport: Transport): ModelApi {
  const { baseUrl, prefersChat } = provider;
  const route = openAzureClient(provider, transport);
  // The portal shows the resource's address, and longer ones.
  const root = new URL(baseUrl);
  root.pathname = root.pathname.replace(/\/openai(?:\/(?:v1|deployments|responses)(?:\/.*)?)?\/?$/, '');
  const isDated = /^\d{4}-/.test(root.searchParams.get('api-version') ?? '');

  const chat: ModelApi = (request, ...rest) => {
    const place = isDated ? `deployments/${encodeURIComponent(request.model)}` : 'v1';
    return chatApi(route(root.href, `/openai/${place}/chat/completions`))(request, ...rest);
  };
  const responses = responsesApi(route(root.href, isDated ? '/openai/responses' : '/openai/v1/responses'));
  return chatOrResponses({ chat, responses }, prefersChat ? 'chat' : 'responses');
}

/** Azure's dated APIs want the key in a header of their own, which a redirect would take along to any host. */
export function openAzureClient(provider: Provider, transport: Transport): Route {
  const { apiKey, headers } = provider;
  return openClient(
    { ...provider, headers: { ...(apiKey && { 'api-key': apiKey }), ...headers } },
    { ...transport, fetchOptions: { ...transport.fetchOptions, redirect: 'manual' } },
  );
}
