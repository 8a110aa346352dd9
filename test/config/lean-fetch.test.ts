import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from '@jest/globals';
import { fetchThrough, requestThrough } from '../../src/config/routes.js';
import { describeRootCause } from '../../src/domain/errors.js';

const servers: Server[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  servers.push(server);
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** `/307?to=URL` redirects, and any other path says what it was sent. */
const redirectOrEcho: RequestListener = (request, response) => {
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://any');
  const location = searchParams.get('to');
  void text(request).then((body) =>
    location
      ? response.writeHead(Number(pathname.slice(1)), { location }).end()
      : response.end(`${request.method} ${request.headers.authorization} ${body}`),
  );
};

// The real one is here to show that both are held to the same.
describe.each([fetchThrough, requestThrough])('%p', (send) => {
  const post = { method: 'POST', headers: { authorization: 'token' }, body: 'é' };

  test.each([
    ['gzip', gzipSync],
    ['GZIP', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
  ])('unpacks an answer in %s, and gives its status and headers', async (encoding, pack) => {
    const url = await serve((_, response) => {
      const name = Buffer.from('名前').toString('latin1');
      response.writeHead(404, { 'content-encoding': encoding, link: ['<a>', '<b>'], name });
      response.end(pack('\uFEFF{"said":"é"}'));
    });

    const response = await send(undefined, url);

    expect([response.ok, response.status, response.statusText]).toEqual([false, 404, 'Not Found']);
    expect(response.headers.get('Link')).toBe('<a>, <b>');
    expect(await response.json()).toEqual({ said: 'é' });
  });

  test('follows a redirect, and keeps the token from another origin', async () => {
    const [here, there] = [await serve(redirectOrEcho), await serve(redirectOrEcho)];

    const moved = await send(undefined, `${here}/307?to=/new`, post);
    expect([moved.url, moved.redirected, await moved.text()]).toEqual([`${here}/new`, true, 'POST token é']);
    expect(await (await send(undefined, `${here}/307?to=${there}`, post)).text()).toBe('POST undefined é');
    expect((await send(undefined, `${here}/301?to=/new`, { redirect: 'manual' })).status).toBe(301);
  });

  test('fails in a loop of redirects', async () => {
    const url = await serve((_, response) => response.writeHead(302, { location: '/' }).end());

    expect(await send(undefined, url).catch(describeRootCause)).toBe('redirect count exceeded');
  });

  test('gives up when it is told to', async () => {
    const url = await serve(() => undefined);

    await expect(send(undefined, url, { signal: AbortSignal.timeout(20) })).rejects.toHaveProperty(
      'name',
      'TimeoutError',
    );
  });
});

test.each([
  [301, 'POST undefined text'],
  [303, 'GET undefined '],
])('after a %d, a write arrives as "%s"', async (status, arrived) => {
  const url = `${await serve(redirectOrEcho)}/${status}?to=/new`;

  expect(await (await requestThrough(undefined, url, { method: 'POST', body: 'text' })).text()).toBe(arrived);
});

test('an answer that breaks off is a failure, and not an empty answer', async () => {
  const url = await serve((_, response) => response.write('[{"id":', () => response.destroy()));

  await expect(requestThrough(undefined, url)).rejects.toThrow('other side closed');
});
