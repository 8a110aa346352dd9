import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { getGlobalDispatcher } from 'undici';
import { planLaunch } from '../../src/agent/mcp/launch.js';
import { findProxy, listTrusted, type Network, readNetwork } from '../../src/config/network.js';
import { operatorConfigSchema } from '../../src/config/operator.js';
import { fetchThrough, requestThrough, routeGit } from '../../src/config/routes.js';
import { overlay, Variables } from '../../src/config/variables.js';
import { describeRootCause } from '../../src/domain/errors.js';
import type { Environment } from '../../src/git/git.js';
import { freePort } from '../support/redis.js';

const PROXY = 'http://proxy.example:3128';

function read(env: Environment): Network | undefined {
  const variables = new Variables(env);
  const network = readNetwork(variables);
  variables.check();
  return network;
}

function chooseProxy(env: Environment, address: string): string | undefined {
  const network = read(env);
  return network && findProxy(network, address)?.url;
}

test.each([
  [{ HTTPS_PROXY: PROXY }, PROXY],
  [{ https_proxy: PROXY, HTTPS_PROXY: 'http://other.example' }, PROXY],
  [{ https_proxy: '', HTTPS_PROXY: ' "proxy.example:3128" ' }, PROXY],
  [overlay({ https_proxy: 'http://other.example' }, { HTTPS_PROXY: PROXY }), PROXY],
  [{ HTTP_PROXY: PROXY }, undefined],
])('with %j, an https address goes by %s', (env, proxy) => {
  expect(chooseProxy(env, 'https://git.example')).toBe(proxy);
});

test.each([
  ['corp.example', 'git.corp.example', true],
  ['a.example, .CORP.example', 'corp.example', true],
  ['*.corp.example', 'git.corp.example.', true],
  ['corp.example', 'notcorp.example', false],
  ['corp.example:8443', 'corp.example:8443', true],
  ['corp.example:8443', 'corp.example', false],
  ['a.example,*', 'b.example', true],
  ['192.0.2.0/24', '192.0.2.7', true],
  ['192.0.2.0/24,2.7,192.0.3.0/99', '192.0.3.7', false],
  ['2001:db8::/32', '[2001:db8::1]', true],
  ['[2001:db8::1]:443', '[2001:db8::1]', true],
  ['', 'localhost:11434', true],
  ['', '[::1]', true],
])('NO_PROXY=%s covers %s: %s, for git too', (NO_PROXY, host, isDirect) => {
  const env = { HTTPS_PROXY: PROXY, NO_PROXY };

  expect(chooseProxy(env, `https://${host}`)).toBe(isDirect ? undefined : PROXY);
  expect(routeGit(read(env), `https://${host}/shop.git`).env).toMatchObject({
    https_proxy: PROXY,
    no_proxy: expect.stringMatching(isDirect ? /./ : /^$/),
  });
});

test('a private authority is trusted beside the public ones, and a file that holds none is named', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'diffjury-authority-'));
  const env = { NODE_EXTRA_CA_CERTS: join(folder, 'corp.pem') };
  expect(() => read(env)).toThrow(/NODE_EXTRA_CA_CERTS: .*corp.pem cannot be read/);
  await writeFile(env.NODE_EXTRA_CA_CERTS, Buffer.from([0x30, 0x82, 0]));
  expect(() => read(env)).toThrow('-inform der');
  await writeFile(env.NODE_EXTRA_CA_CERTS, `\uFEFF# Ours\n${rootCertificates[0]}`.replaceAll('\n', '\r\n'));
  expect(listTrusted(read(env))).toHaveLength(rootCertificates.length + 1);
  await rm(folder, { recursive: true });
});

test('an MCP program inherits the proxy unless it is given another, and cannot repeat the password', () => {
  const url = 'http://me:plain-words@proxy.example';
  const { mcp_servers } = operatorConfigSchema.parse({
    mcp_servers: { docs: { command: 'docs', tools: ['read'], env: { NO_PROXY: 'docs.example' } } },
  });
  const [launch] = Object.values(mcp_servers).map((server) => planLaunch(server, { HTTPS_PROXY: url }));

  expect(launch?.address).toHaveProperty('env', {
    HTTPS_PROXY: url,
    https_proxy: url,
    NO_PROXY: 'docs.example',
    NODE_USE_ENV_PROXY: '1',
  });
  expect(launch?.redact(url)).not.toContain('plain-words');
});

describe.each([fetchThrough, requestThrough])('a request by %p', (send) => {
  // It answers for itself, and passes nothing on.
  const proxy = createServer(({ url, headers }, response) =>
    response.end(`${url} ${headers['proxy-authorization']}`),
  );
  proxy.on('connect', ({ url }, socket) =>
    socket.end(url === 'localhost:1443' ? '' : 'HTTP/1.1 407 No\r\n\r\n'),
  );
  let host: string;
  beforeAll(async () => {
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    host = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  });
  afterAll(() => proxy.close().closeAllConnections());

  test('goes by the proxy with its password, and leaves the global dispatcher alone', async () => {
    const before = getGlobalDispatcher();
    const response = await send(read({ http_proxy: `me:p%40ss@${host}` }), `http://${host}/v1`);

    expect(await response.text()).toBe(`http://${host}/v1 Basic ${btoa('me:p@ss')}`);
    expect(getGlobalDispatcher()).toBe(before);
  });

  test.each([
    ['http', 2443, /HTTPS_PROXY answered 407 for localhost:2443; check the user and password/],
    ['http', 1443, /the proxy in HTTPS_PROXY cannot be reached/],
    ['https', 2443, /wrong version number; it speaks no TLS, so check the https:.. in HTTPS_PROXY$/],
    ['socks5', 2443, /HTTPS_PROXY must be an address such as/],
  ])('that a %s proxy fails, for port %d, names the variable', async (scheme, port, cause) => {
    const request = send(read({ HTTPS_PROXY: `${scheme}://${host}` }), `https://localhost:${port}`);

    expect(await request.catch(describeRootCause)).toMatch(cause);
  });

  test('that would be forwarded by a proxy that is down names the proxy', async () => {
    const request = send(read({ HTTP_PROXY: `127.0.0.1:${await freePort()}` }), `http://${host}/v1`);

    expect(await request.catch(describeRootCause)).toMatch(
      /proxy in HTTP_PROXY cannot be reached: .*ECONNREFUSED/,
    );
  });
});
