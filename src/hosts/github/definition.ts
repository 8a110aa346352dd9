import { createPrivateKey } from 'node:crypto';
import { z } from 'zod';
import { readNetwork } from '../../config/network.js';
import type { Variables } from '../../config/variables.js';
import type { HostDefinition, ServerUrls } from '../definition.js';
import type { AppCredentials } from './app.js';

const APP_VARIABLES = ['APP_ID', 'PRIVATE_KEY', 'PRIVATE_KEY_PATH'];

export const GITHUB: HostDefinition = {
  name: 'GitHub',
  noun: 'pull request',
  sigil: '#',
  // Whatever follows the number names a tab or a format of the same request.
  addressPattern: /^\/([\w.-]+\/[\w.-]+)\/pull\/([1-9]\d{0,8})(?:[/.]|$)/i,
  tokenVariable: 'GITHUB_TOKEN',
  toRead: 'the permissions "contents: read" and "pull-requests: read"',
  toWrite: 'the permission "pull-requests: write"',
  readUrls: readGitHubUrls,
  describeSetting(origin) {
    const hasApiHost = /\/\/(?:github|[^/]+\.ghe)\.com$/.test(origin);
    return `GITHUB_API_URL=${hasApiHost ? origin.replace('//', '//api.') : `${origin}/api/v3`}`;
  },
  findRepository: async (server, path) => (await import('./with-token.js')).findRepository(server, path),
  readService(variables) {
    if (!APP_VARIABLES.some((name) => variables.optional(name))) return undefined;
    const credentials = readCredentials(variables);
    return async (openLimiter) => new (await import('./host.js')).GitHubHost(credentials, openLimiter);
  },
};

/** Enterprise Server has its API under `/api/v3`, and GitHub's own hosts have it on `api.`. */
export function readGitHubUrls(variables: Variables): ServerUrls {
  const apiUrl =
    variables.httpUrl('GITHUB_API_URL', 'https://github.example.com/api/v3') ?? 'https://api.github.com';
  const { origin, pathname } = new URL(apiUrl);
  return { apiUrl, webUrl: pathname === '/' ? origin.replace('//api.', '//') : origin };
}

function readCredentials(variables: Variables): AppCredentials {
  const { apiUrl } = readGitHubUrls(variables);
  variables.required('APP_ID', "Copy the App ID from the App's settings page on GitHub.");
  const appId = variables.parsed('APP_ID', z.coerce.number().int().positive(), "the App's numeric id");
  return {
    apiUrl,
    appId: appId ?? 0,
    privateKey: readPrivateKey(variables),
    webhookSecret: variables.required('WEBHOOK_SECRET', "Use the secret on the App's settings page."),
    network: readNetwork(variables),
  };
}

/** As in Probot, the key may be base64, or on one line with `\n`. Docker's env files leave quotes on it. */
function readPrivateKey(variables: Variables): string {
  const name = variables.optional('PRIVATE_KEY') ? 'PRIVATE_KEY' : 'PRIVATE_KEY_PATH';
  if (!variables.optional(name))
    variables.complain("PRIVATE_KEY is not set. Set it, or PRIVATE_KEY_PATH, to the App's private key.");
  const given = name === 'PRIVATE_KEY' ? variables.optional(name) : variables.file(name);
  if (given === undefined) return '';
  const text = given.trim().replace(/^(["'])(.*)\1$/s, '$2');
  const pem = text.includes('-----') ? text.replaceAll('\\n', '\n') : Buffer.from(text, 'base64').toString();
  try {
    return createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    variables.complain(`${name} does not give a private key. Use the whole .pem file that GitHub generated.`);
    return '';
  }
}
