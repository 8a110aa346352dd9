import { afterEach, expect, it } from '@jest/globals';
import { z } from 'zod';
import { Refused, RetryLater } from '../../../src/domain/errors.js';
import { GiteaClient } from '../../../src/hosts/gitea/client.js';
import { GITEA } from '../../../src/hosts/gitea/definition.js';
import { listen, type Listener } from '../../stand-ins/listen.js';

const listeners: Listener[] = [];
afterEach(() => Promise.all(listeners.splice(0).map((listener) => listener.close())));

async function connect(answer: (url: URL) => Response): Promise<{ client: GiteaClient; requests: URL[] }> {
  const requests: URL[] = [];
  const listener = await listen(({ url }) => {
    requests.push(new URL(url));
    return answer(new URL(url));
  });
  listeners.push(listener);
  const urls = { webUrl: listener.origin, apiUrl: `${listener.origin}/api/v1` };
  return { client: new GiteaClient({ ...GITEA, ...urls, token: 'the-token' }), requests };
}

const redirect = (location: string): Response => new Response(null, { status: 301, headers: { location } });

it('a redirect is followed after a rename, and never to another server', async () => {
  const other = await connect(() => Response.json('theirs'));
  const { client } = await connect(({ pathname }) => {
    if (pathname.endsWith('/old')) return redirect('/api/v1/new');
    return pathname.endsWith('/new') ? Response.json('ours') : redirect(`${other.client.server.apiUrl}/new`);
  });

  expect(await client.get('/old', z.string())).toBe('ours');
  await expect(client.get('/away', z.string())).rejects.toThrow(/redirects to.*Set GITEA_URL/);
  expect(other.requests).toEqual([]);
});

it('a list is read past a page that Gitea has emptied', async () => {
  const pages = [[1, 2], [], [5]];
  const { client } = await connect(({ searchParams }) =>
    Response.json(pages[Number(searchParams.get('page')) - 1], { headers: { 'x-total-count': '5' } }),
  );
  expect(await client.getPages('/reviews', z.number())).toEqual([1, 2, 5]);
});

it.each([
  [401, 'user does not exist [sha: the-token]', Error, /^(?!.*the-token).*has expired/],
  [
    403,
    'token does not have at least one of required scope(s), required=[write:issue]',
    Refused,
    /scope write:issue/,
  ],
  [423, 'repo is archived', Refused, /archived/],
  [429, '', RetryLater, /rate limit/],
  [502, '', Error, /Gitea is up/],
])('a write that is answered with %i is made once, and explained', async (status, message, kind, words) => {
  const { client, requests } = await connect(() => Response.json({ message }, { status }));
  const write = client.write('POST', '/comments', {});

  await expect(write).rejects.toThrow(kind);
  await expect(write).rejects.toThrow(words);
  expect(requests).toHaveLength(1);
});
