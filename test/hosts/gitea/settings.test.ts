import { expect, it } from '@jest/globals';
import { Variables } from '../../../src/config/variables.js';
import { parseAddress, type Target } from '../../../src/hosts/address.js';
import { readServedHosts } from '../../../src/hosts/registry.js';

const SERVED = { GITEA_URL: 'https://code.example', GITEA_TOKEN: 'token', GITEA_WEBHOOK_SECRET: 'secret' };

function parse(address: string, GITEA_URL?: string): Target {
  return parseAddress(address, new Variables({ GITEA_URL }));
}

function listServed(env: Record<string, string>): string[] {
  const variables = new Variables(env);
  const hosts = readServedHosts(variables);
  variables.check();
  return hosts.map(({ name }) => name);
}

it.each([
  ['https://code.example/acme/shop/pulls/12', 'https://code.example'],
  ['code.example/acme/shop/pulls/12/files#diff-1', 'https://code.example/api/v1'],
  ['https://code.example/tools/git/acme/shop/pulls/12.diff', 'https://code.example/tools/git/'],
])('%s is a pull request on %s', (address, url) => {
  expect(parse(address, url)).toMatchObject({
    server: { name: 'Gitea' },
    repository: 'acme/shop',
    number: 12,
  });
});

it('an address on another server is turned down, with the setting that would allow it', () => {
  const address = 'https://other.example/acme/shop/pulls/12';
  expect(() => parse(address)).toThrow(/No Gitea is configured.*GITEA_URL=https:\/\/other.example/);
  expect(() => parse(address, 'https://code.example')).toThrow(/is not on https:\/\/code.example/);
});

it('a GITEA_URL that lacks its path is named as the cause', async () => {
  const { server, repository } = parse('https://code.example/git/acme/shop/pulls/1', 'https://code.example');
  await expect(server.findRepository(server, repository)).rejects.toThrow(/end GITEA_URL with that path/);
});

it('Gitea is served only when its webhook secret is set', () => {
  expect(listServed(SERVED)).toEqual(['Gitea']);
  expect(listServed({ ...SERVED, GITEA_WEBHOOK_SECRET: '' })).toEqual([]);
});

it('each setting that is missing or wrong is named', () => {
  expect(() => listServed({ GITEA_WEBHOOK_SECRET: 'secret' })).toThrow(
    /GITEA_URL is not set.*GITEA_TOKEN is not set/s,
  );
  expect(() => listServed({ ...SERVED, GITEA_URL: 'https://bot:password@code.example' })).toThrow(/no login/);
});
