import type { Provider } from '../../config/providers/provider.js';
import type { ModelApi } from './exchange.js';
import type { Transport } from './transport.js';

type Connect = (provider: Provider, transport: Transport) => ModelApi;

/** Each SDK is slow to load, so it is loaded only for a provider that is used. */
export const PROVIDERS: Record<Provider['api'], () => Promise<{ connect: Connect }>> = {
  responses: () => import('./openai.js'),
  chat: () => import('./openai.js'),
  azure: () => import('./azure.js'),
  anthropic: () => import('./anthropic.js'),
  bedrock: () => import('./bedrock.js'),
};

export async function connectProvider(provider: Provider, transport: Transport): Promise<ModelApi> {
  return (await PROVIDERS[provider.api]()).connect(provider, transport);
}
