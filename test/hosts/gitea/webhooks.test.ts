import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { isSigned, readEvent } from '../../../src/hosts/gitea/events.js';
import type { HostEvent } from '../../../src/pull/ports/events.js';

/** Sent by Gitea 1.25.5, and cut down. */
const RECORDED = JSON.parse(
  readFileSync(new URL('recorded-webhooks.json', import.meta.url), 'utf8'),
) as Record<string, { event: string; payload: object }>;
const RECIPIENT = { installation: 'gitea.1', serverUrl: 'https://code.example/git', botLogin: 'bot' };

function read(name: string, changes: object = {}): HostEvent | undefined {
  const recorded = RECORDED[name];
  if (!recorded) throw new Error(`${name} was not recorded.`);
  return readEvent(recorded.event, { ...recorded.payload, ...changes }, RECIPIENT);
}

it.each([
  'pull_request opened by maintainer',
  'pull_request_sync synchronized by maintainer',
  'pull_request_comment created by maintainer',
  'pull_request_review_comment reviewed by maintainer',
  'pull_request_review_approved reviewed by writer',
])('%s names the pull request, with addresses from GITEA_URL', (name) => {
  expect(read(name)).toEqual({
    kind: 'pull request',
    pull: 1,
    repository: {
      installation: 'gitea.1',
      id: 1,
      fullName: 'acme/r',
      defaultBranch: 'main',
      webUrl: 'https://code.example/git/acme/r',
      cloneUrl: 'https://code.example/git/acme/r.git',
      pullsUrl: 'https://code.example/git/acme/r/pulls/',
    },
  });
});

it.each([
  'pull_request_review_comment reviewed by bot',
  'pull_request_comment edited by bot',
  'push by maintainer',
])('%s needs nothing done', (name) => expect(read(name)).toBeUndefined());

it('a comment on an issue needs nothing done', () => {
  const onIssue = { pull_request: undefined, issue: { number: 2, pull_request: null } };
  expect(read('pull_request_comment created by maintainer', onIssue)).toBeUndefined();
});

it("a pull request that the bot's account opens is reviewed", () => {
  expect(read('pull_request opened by maintainer', { sender: { id: 3, login: 'bot' } })).toBeDefined();
});

it('a deleted repository is removed', () => {
  expect(read('repository deleted by maintainer')).toEqual({
    kind: 'removed',
    installation: 'gitea.1',
    repositories: [1],
  });
});

it.each(['../admin', 'acme/..', 'acme/r?x=', 'acme/r/more'])(
  'the name %s is not made into an address',
  (name) => {
    const repository = { id: 1, full_name: name, default_branch: 'main' };
    expect(() => read('pull_request opened by maintainer', { repository })).toThrow(/full_name/);
  },
);

it('a signature holds for one body and one secret', () => {
  const body = Buffer.from('{"action":"opened"}');
  const headers = new Headers({
    'x-gitea-signature': createHmac('sha256', 'secret').update(body).digest('hex'),
  });

  expect(isSigned(headers, body, 'secret')).toBe(true);
  expect(isSigned(headers, body, 'another')).toBe(false);
  expect(isSigned(headers, Buffer.from('{}'), 'secret')).toBe(false);
  expect(isSigned(new Headers(), body, 'secret')).toBe(false);
});
