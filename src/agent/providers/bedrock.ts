import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk';
import type { AwsAccount, Provider } from '../../config/providers/provider.js';
import { ReviewFailure } from '../../domain/errors.js';
import { postMessages } from './anthropic-client.js';
import type { ModelApi } from './exchange.js';
import { messagesApi } from './messages.js';
import type { Transport } from './transport.js';

type FindCredentials = () => Promise<{ accessKeyId: string; secretAccessKey: string; sessionToken?: string }>;

/** Claude on Amazon Bedrock, with an API key or with requests that AWS credentials sign. */
export function connect({ baseUrl, apiKey, aws }: Provider, transport: Transport): ModelApi {
  let credentials: Promise<FindCredentials> | undefined;
  const client = new AnthropicBedrock({
    ...transport,
    baseURL: baseUrl,
    // Null, or the SDK would take AWS_BEARER_TOKEN_BEDROCK for a provider that was not given it.
    apiKey: apiKey ?? null,
    awsRegion: aws?.region,
    providerChainResolver: () => (credentials ??= openCredentials(aws)),
    openTelemetry: false,
  });
  return messagesApi(postMessages(client));
}

async function openCredentials({ keys, profile }: Partial<AwsAccount> = {}): Promise<FindCredentials> {
  if (keys)
    return () =>
      Promise.resolve({
        accessKeyId: keys.id,
        secretAccessKey: keys.secret,
        sessionToken: keys.sessionToken,
      });
  const { fromNodeProviderChain } = await import('@aws-sdk/credential-providers');
  const find = fromNodeProviderChain({ profile });
  return () =>
    find().catch((cause: unknown) => {
      throw new ReviewFailure(
        'no AWS credentials could be had; set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in to AWS_PROFILE',
        { cause },
      );
    });
}
