import { readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import { z } from 'zod';
import type { Answers } from './answers.js';

const definitionSchema = z.looseObject({ name: z.string() });

/** What app.yml says: the parts of the manifest that are the same for everybody. */
export type AppDefinition = z.infer<typeof definitionSchema>;

export interface ManifestForm {
  action: string;
  manifest: string;
}

export async function readAppDefinition(): Promise<AppDefinition> {
  return definitionSchema.parse(
    parse(await readFile(new URL('../../../../app.yml', import.meta.url), 'utf8')),
  );
}

/** github.com and ghe.com serve the API from an `api.` host; Enterprise Server from a path. */
export function webOrigin(apiUrl: string): string {
  const url = new URL(apiUrl);
  if (url.pathname === '/') url.hostname = url.hostname.replace(/^api\./, '');
  return url.origin;
}

/** The form that the browser must post to GitHub, which sends it back to `callback.url` with a code. */
export function manifestForm(
  definition: AppDefinition,
  answers: Answers,
  origin: string,
  callback: { url: string; state: string },
): ManifestForm {
  const owner = answers.organisation ? `/organizations/${answers.organisation}` : '';
  return {
    action: `${origin}${owner}/settings/apps/new?state=${callback.state}`,
    manifest: JSON.stringify({
      // GitHub requires a home page and shows it to others, so it is not the service's own address.
      url: `${origin}/${answers.organisation}`,
      ...definition,
      name: answers.name,
      hook_attributes: { url: answers.webhookUrl, active: true },
      redirect_url: callback.url,
    }),
  };
}
