import { expect, test } from '@jest/globals';
import { HostLag } from '../../src/domain/errors.js';
import { expectPush, rejectWhileBehind } from '../../src/pull/awaited-pushes.js';
import type { Push } from '../../src/pull/ports/events.js';

const PUSH = { before: 'old', after: 'new' };
const look = (push: Push, secondsAgo: number, head: string) => (): void =>
  rejectWhileBehind(expectPush(push, Date.now() - secondsAgo * 1000, 'old'), { isOpen: true, head });

test.each([PUSH, { after: 'new' }])('a host that is 5 s behind %j is waited for', (push) => {
  expect(look(push, 5, 'old')).toThrow(HostLag);
});

test.each<[string, Push, number, string]>([
  ['has shown', PUSH, 0, 'new'],
  ['was overtaken', PUSH, 0, 'newer'],
  ['has not shown in a minute', PUSH, 61, 'old'],
  ['names no earlier head, and has not shown in 10 s', { after: 'new' }, 11, 'old'],
])('a push that %s is not waited for', (_name, push, secondsAgo, head) => {
  expect(look(push, secondsAgo, head)).not.toThrow();
});
