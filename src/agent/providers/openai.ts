import { findDeployment, type Provider } from '../../config/providers/provider.js';
import { openAzureClient } from './azure.js';
import { chatApi } from './chat.js';
import { chatOrResponses } from './chat-or-responses.js';
import type { ModelApi } from './exchange.js';
import { openClient } from './openai-client.js';
import { responsesApi } from './responses.js';
import type { Transport } from './transport.js';

/** OpenAI, and the servers that speak its APIs. */
export function connect(provider: Provider, transport: Transport): ModelApi {
  const { api, baseUrl } = provider;
  const deployment = findDeployment(baseUrl);
  const route = (deployment ? openAzureClient : openClient)(provider, transport);
  if (api === 'responses') return responsesApi(route(baseUrl, '/responses'));
  // Azure has Responses beside its deployments, and is told in the body which one is meant.
  const beside = responsesApi(route(baseUrl.replace(`/deployments/${deployment}`, ''), '/responses'));
  const responses: ModelApi = (request, ...rest) =>
    beside({ ...request, model: deployment ?? request.model }, ...rest);
  return chatOrResponses({ chat: chatApi(route(baseUrl, '/chat/completions')), responses }, 'chat');
}
