import { unique } from '../../domain/collections.js';
import { type Network, readNetwork } from '../network.js';
import type { OperatorConfig } from '../operator.js';
import { Variables } from '../variables.js';
import { readNamedProvider } from './from-file.js';
import { asksForModel, readDefaultProvider } from './from-variables.js';
import { OPENAI_SETTINGS, type Provider } from './provider.js';

/** Where models are reached: the default provider with its two models, and those of the operator file. */
export interface Endpoint extends Provider {
  large: string;
  small: string;
  named?: ReadonlyMap<string, Provider>;
  network?: Network;
}

/** Undefined when nothing asks for a model. */
export function readEndpoint(variables: Variables, operator: OperatorConfig): Endpoint | undefined {
  const isPlaced = (model: string): boolean => operator.models[model]?.provider !== undefined;
  const large = variables.optional('DIFFJURY_MODEL');
  const small = variables.optional('DIFFJURY_SMALL_MODEL') ?? large;
  if (!asksForModel(variables)) {
    const placed = Object.keys(operator.models).find(isPlaced);
    if (!placed) return undefined;
    variables.complain(
      `The operator file has a provider for ${placed}, but no model is named for all roles. Set DIFFJURY_MODEL=${placed}, or OPENAI_API_KEY or DIFFJURY_PROVIDER for another.`,
    );
  }

  // A default provider that no model is on needs no settings.
  const isUnused = large && small && listModels({ large, small }, operator).every(isPlaced);
  const offer = readDefaultProvider(isUnused ? new Variables(variables.env) : variables);
  const models = { large: large ?? offer.large, small: small ?? offer.small };
  const used = listModels(models, operator).map((model) => operator.models[model]?.provider);
  const named = Object.entries(operator.providers)
    .filter(([name]) => used.includes(name))
    .map(([name, config]) => [name, readNamedProvider(name, config, variables)] as const);
  for (const provider of [offer.provider, ...named.map(([, each]) => each)])
    checkProvider(provider, variables);
  return { ...offer.provider, ...models, named: new Map(named), network: readNetwork(variables) };
}

/** Refuses what no request could carry. The error of such a request would quote it, on the pull request. */
function checkProvider(
  { apiKey = '', baseUrl, settingNames: names = OPENAI_SETTINGS }: Provider,
  variables: Variables,
): void {
  // A key that was copied from a page or a chat may have been shortened, or have gained an unseen character.
  if (/[^ -~]/.test(apiKey.trim()))
    variables.complain(
      `${names.key} holds a character that no key has, such as "…" or an unseen one. Copy the key again.`,
    );
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url?.username || url?.password)
    variables.complain(
      `${names.address} holds a login, which cannot be sent that way. Take it out, and give the server's key in ${names.key}.`,
    );
}

/** Every model that a review may call. */
export function listModels(
  { large, small }: Pick<Endpoint, 'large' | 'small'>,
  { roles, fallback_model }: OperatorConfig,
): string[] {
  return unique([large, small, ...Object.values(roles), ...(fallback_model ? [fallback_model] : [])]);
}

/** A model's provider, and that provider's name for it. */
export function locateModel(
  name: string,
  endpoint: Endpoint,
  { models }: OperatorConfig,
): { provider: Provider; id: string } {
  const { provider: place, id = name } = models[name] ?? {};
  const provider = place === undefined ? endpoint : endpoint.named?.get(place);
  if (!provider) throw new Error(`The provider of ${name} was not read with the settings.`);
  return { provider, id };
}
