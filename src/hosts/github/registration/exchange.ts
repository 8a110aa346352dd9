import { request } from '@octokit/request';
import { z } from 'zod';
import { describeError } from '../../../domain/errors.js';
import { type ClientOptions, createTimedFetch } from '../client.js';

export type Api = Pick<ClientOptions, 'apiUrl' | 'network'>;

const createdSchema = z.object({
  id: z.number(),
  pem: z.string().min(1),
  webhook_secret: z.string().min(1),
  html_url: z.url({ protocol: /^https?$/ }),
});

export interface CreatedApp {
  credentials: { APP_ID: string; PRIVATE_KEY: string; WEBHOOK_SECRET: string };
  installUrl: string;
}

/** Trades the manifest flow's code for the App's credentials. A code works once, and for an hour. */
export async function exchangeCode({ apiUrl, network }: Api, code: string): Promise<CreatedApp> {
  const { data } = await request('POST /app-manifests/{code}/conversions', {
    baseUrl: apiUrl.replace(/\/+$/, ''),
    code,
    request: { fetch: createTimedFetch(network) },
  }).catch((error: unknown) => {
    throw new Error(`Asking ${apiUrl} for the App's credentials failed: ${describeError(error)}`, {
      cause: error,
    });
  });

  const created = createdSchema.safeParse(data);
  if (!created.success) {
    throw new Error(`${apiUrl} answered without the App's id, key or webhook secret. Check GITHUB_API_URL.`);
  }
  const { id, pem, webhook_secret, html_url } = created.data;
  return {
    credentials: {
      APP_ID: String(id),
      PRIVATE_KEY: pem.replaceAll('\r', ''),
      WEBHOOK_SECRET: webhook_secret,
    },
    installUrl: `${html_url}/installations/new`,
  };
}
