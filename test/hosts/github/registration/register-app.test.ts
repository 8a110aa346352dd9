import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer, get, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import {
  registerApp,
  type RegistrationOptions,
} from '../../../../src/hosts/github/registration/register-app.js';

const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
const PEM = String(privateKey.export({ type: 'pkcs1', format: 'pem' }));
const CREDENTIALS = { APP_ID: '42', PRIVATE_KEY: PEM, WEBHOOK_SECRET: 'f00d' };

let folder: string;
let github: Server;
let origin: string;
let outages: number;
let stop: AbortController;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'diffjury-register-'));
  stop = new AbortController();
  outages = 0;
  const unspent = new Set(['POST /api/v3/app-manifests/c0de/conversions']);
  github = createServer(({ method, url }, response) => {
    const answer = (status: number, body: object): void =>
      void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (outages-- > 0) answer(503, { message: 'Down for <b>maintenance</b>' });
    else if (!unspent.delete(`${method} ${url}`)) answer(404, { message: 'Not Found' });
    else answer(201, { id: 42, pem: PEM, webhook_secret: 'f00d', html_url: `${origin}/apps/reviewer` });
  }).listen(0, '127.0.0.1');
  await once(github, 'listening');
  origin = `http://127.0.0.1:${(github.address() as AddressInfo).port}`;
});

afterEach(async () => {
  stop.abort();
  github.close().closeAllConnections();
  await rm(folder, { recursive: true });
});

function begin(
  overrides: Partial<RegistrationOptions> = {},
): Promise<{ url: string; done: Promise<object> }> {
  return new Promise((resolve, reject) => {
    const done = registerApp({
      apiUrl: `${origin}/api/v3`,
      dotenvPath: join(folder, '.env'),
      port: 0,
      signal: stop.signal,
      announce: (url) => resolve({ url, done }),
      ...overrides,
    });
    done.catch(reject);
  });
}

function post(url: string, fields: Record<string, string>): Promise<Response> {
  const body = new URLSearchParams({ name: 'reviewer', address: 'https://a.example', ...fields });
  return fetch(url, { method: 'POST', body });
}

/** Fills in the form, and works out what the browser would post to GitHub and where it would return. */
async function submit(
  url: string,
  fields = {},
): Promise<{ action: URL; manifest: object; callback: string }> {
  const page = await (await post(url, fields)).text();
  const action = new URL(/action="(.*?)"/.exec(page)?.[1] ?? '');
  const json = /name="manifest" value="(.*?)"/.exec(page)?.[1]?.replaceAll('&quot;', '"') ?? '';
  const manifest = JSON.parse(json) as { redirect_url: string };
  return { action, manifest, callback: `${manifest.redirect_url}${action.search}&code=c0de` };
}

const visit = (url: string): Promise<Response> => fetch(url, { redirect: 'manual' });

describe('registering the App', () => {
  it('saves its credentials, sends the browser on to install it and frees the port', async () => {
    const { url, done } = await begin();
    const { action, manifest, callback } = await submit(url);

    expect(action.origin + action.pathname).toBe(`${origin}/settings/apps/new`);
    expect(manifest).toMatchObject({
      name: 'reviewer',
      public: false,
      hook_attributes: { url: 'https://a.example/api/github/webhooks' },
      default_permissions: { contents: 'read', pull_requests: 'write', checks: 'write' },
      default_events: expect.arrayContaining(['pull_request']),
    });
    expect((await visit(callback)).headers.get('location')).toBe(`${origin}/apps/reviewer/installations/new`);
    expect(await done).toEqual(CREDENTIALS);
    expect({ ...parseEnv(await readFile(join(folder, '.env'), 'utf8')) }).toEqual(CREDENTIALS);
    await expect(begin({ port: Number(new URL(url).port) })).resolves.toBeDefined();
  });

  it('registers for an organisation, behind a relay', async () => {
    const address = 'https://smee.io/abc';
    const { url, done } = await begin({ webhookUrl: address });
    expect(await (await visit(url)).text()).toContain(`value="${address}"`);

    const { action, callback } = await submit(url, { organisation: 'acme', address });
    await visit(callback);
    expect(action.pathname).toBe('/organizations/acme/settings/apps/new');
    expect(await done).toEqual({ ...CREDENTIALS, WEBHOOK_PROXY_URL: address });
  });

  it('shows a problem beside what was typed, as text', async () => {
    const page = await (await post((await begin()).url, { name: '"><i>', address: 'localhost' })).text();

    expect(page).toContain('cannot reach localhost');
    expect(page).toContain('value="&quot;&gt;&lt;i&gt;"');
  });

  it('shows why an exchange failed, and succeeds on another try', async () => {
    const { url, done } = await begin();
    const { callback } = await submit(url);
    outages = 1;

    expect(await (await visit(callback)).text()).toMatch(/Down for &lt;b&gt;maintenance[^]*Try again/);
    await visit(callback);
    expect(await done).toEqual(CREDENTIALS);
  });

  it('holds on to the key when the file has become unwritable', async () => {
    const { url, done } = await begin();
    const { callback } = await submit(url);
    await mkdir(join(folder, '.env'));

    expect(await (await visit(callback)).text()).toContain('Cannot save');
    await rm(join(folder, '.env'), { recursive: true });
    await visit(callback);
    expect(await done).toEqual(CREDENTIALS);
  });

  it('refuses a request without the link, with another state or for another host', async () => {
    const { url } = await begin();
    const { callback } = await submit(url);
    const request = get(url, { headers: { host: 'other.example' } });
    const [rebound] = (await once(request, 'response')) as [IncomingMessage];

    expect(rebound.resume().statusCode).toBe(403);
    expect((await visit(new URL(url).origin)).status).toBe(403);
    expect((await post(`${url}0`, {})).status).toBe(403);
    expect((await visit(callback.replace('state=', 'state=0'))).status).toBe(403);
  });

  it('does not begin when it could not save, or its port is taken', async () => {
    await expect(begin({ dotenvPath: join(folder, 'missing', '.env') })).rejects.toThrow('--dotenv');
    await expect(begin({ port: Number(new URL(origin).port) })).rejects.toThrow('Set PORT');
  });

  it('ends when it is aborted', async () => {
    const { url, done } = await begin();
    stop.abort(new Error('Interrupted'));

    await expect(done).rejects.toThrow('Interrupted');
    await expect(visit(url)).rejects.toThrow();
  });

  it('still saves a key that was on its way when it was aborted', async () => {
    const { url, done } = await begin();
    const { callback } = await submit(url);
    github.prependListener('request', () => stop.abort());

    await Promise.allSettled([visit(callback)]);
    expect(await done).toEqual(CREDENTIALS);
  });
});
