import { expect, test } from '@jest/globals';
import { Variables } from '../../src/config/variables.js';
import { listUnservedHosts } from '../../src/hosts/registry.js';

const GITEA = { GITEA_URL: 'http://127.0.0.1:1', GITEA_TOKEN: 'token' };

test('a host that has a token and no webhook secret is named, with the variable', () => {
  expect(listUnservedHosts(new Variables(GITEA))).toEqual([expect.stringContaining('GITEA_WEBHOOK_SECRET')]);
  expect(listUnservedHosts(new Variables({ ...GITEA, GITEA_WEBHOOK_SECRET: 'secret' }))).toEqual([]);
});
