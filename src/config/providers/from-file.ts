import { z } from 'zod';
import { fillIn, listTemplateVariables } from '../mcp-servers.js';
import type { Variables } from '../variables.js';
import { choice, section, text } from '../yaml-file.js';
import { readAwsAccount, regionSchema } from './from-variables.js';
import { ANTHROPIC_URL, getBedrockUrl, OPENAI_URL, type Provider, PROVIDER_APIS } from './provider.js';

const template = text.refine(
  (value) => !/\$\{(?!env:\w+\})|^\$\w+$/i.test(value),
  'write a variable as ${env:NAME}',
);

export const providerSchema = section({
  api: choice(PROVIDER_APIS),
  api_key: template.optional().describe('Its key, best given as ${env:NAME}.'),
  base_url: template.optional().describe("Its address. By default, the maker's own."),
  region: regionSchema.optional().describe('For Bedrock. By default, AWS_REGION.'),
}).superRefine(({ api, api_key, base_url, region }, context) => {
  const complain = (message: string): void => context.addIssue({ code: 'custom', message });
  if (api === 'azure' && !base_url) complain('needs a base_url, such as https://NAME.openai.azure.com');
  else if (api !== 'bedrock' && !api_key && !base_url)
    complain('needs an api_key, such as "${env:NAME}", or the base_url of a server that wants none');
  if (region && api !== 'bedrock') complain('has a region, which is only for api: bedrock');
});

/** A provider of the operator file. It has no key but the one that it names, or else Bedrock's AWS credentials. */
export function readNamedProvider(
  name: string,
  { api, api_key, base_url, region }: z.output<typeof providerSchema>,
  variables: Variables,
): Provider {
  const read = (value: string | undefined): string | undefined => {
    const values = listTemplateVariables(value ?? '').map((variable) =>
      variables.required(variable, `The provider "${name}" is given it as \${env:${variable}}.`),
    );
    return value && values.every(Boolean) ? fillIn(value, variables.env) : undefined;
  };
  const settingNames = {
    key: api === 'bedrock' && !api_key ? 'your AWS credentials' : `providers.${name}.api_key`,
    address: `providers.${name}.${api === 'bedrock' && !base_url ? 'region' : 'base_url'}`,
    model: "the model's id",
  };
  const address = read(base_url)?.replace(/\/+$/, '');
  if (address && !z.url({ protocol: /^https?$/ }).safeParse(address).success)
    variables.complain(`${settingNames.address} must be an address such as https://gateway.example.`);

  const aws = api === 'bedrock' ? { ...readAwsAccount(variables), ...(region && { region }) } : undefined;
  const usual = aws ? getBedrockUrl(aws) : api === 'anthropic' ? ANTHROPIC_URL : OPENAI_URL;
  return { api, baseUrl: address ?? usual, apiKey: read(api_key), aws, settingNames };
}
