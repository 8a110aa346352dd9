import { expect, test } from '@jest/globals';
import { recordFailure } from '../../src/pull/record-review.js';
import { toScope } from '../../src/store/keys.js';
import type { StandInPull } from '../stand-ins/github/index.js';
import { eventually } from '../support/eventually.js';
import { fault, filler, source } from '../support/planted.js';
import {
  checkOf,
  GATED,
  repliesOn,
  summaryOf,
  threadAbout,
  threadsOf,
  useDeployment,
  verdictOf,
} from './rig.js';

const rig = useDeployment({ operator: { verifier: false }, settings: { DIFFJURY_DASHBOARD_TOKEN: 'k7' } });

const CHANGE = { files: { 'new.js': source(fault({ name: 'total' })) } };
const open = async (): Promise<StandInPull> => (await rig.app.newRepository(GATED)).openPull(CHANGE);

test('it starts with a short dashboard token, and warns', () => {
  expect(rig.app.processes[0]?.lines.join()).toContain('DIFFJURY_DASHBOARD_TOKEN is short');
});

test('a head that GitHub shows only after its webhook is reviewed', async () => {
  const { github } = rig.app;
  const pull = await rig.reviewed({ files: { 'a.js': source(filler(2)) } });
  const pushed = await pull.push(CHANGE.files);
  const event = pull.event('synchronize');
  pull.head = pull.previousHead;
  const seen = github.requests.length;
  await github.deliver(event);
  await eventually('the old head was shown', () =>
    github.requests
      .slice(seen)
      .some(({ operationId, status }) => operationId === 'pulls/get' && status === 200),
  );
  pull.head = pushed;
  await rig.app.settle();
  expect(verdictOf(pull)).toMatch(new RegExp(`1 major.*${pushed.slice(0, 7)}`));
});

test('a reason that starts with a number dismisses the finding of its thread', async () => {
  const pull = await rig.reviewed(CHANGE);
  await rig.say(pull, 'maintainer', '/diffjury dismiss 4096 is the page size', threadAbout(pull, 'total'));
  expect(summaryOf(pull)).toMatch(/False positive by `maintainer`.*\(4096 is the page size\)/);
});

test('a question after a failed review is answered from the code', async () => {
  const pull = await rig.reviewed(CHANGE);
  const { id, installationId } = pull.repository;
  const key = { scope: toScope({ id, installation: installationId }), pull: pull.number };
  await rig.app.store.pulls.change(key, (record) => void recordFailure(record, 'git failed'));
  await rig.say(pull, 'author', 'Why is this wrong?', threadAbout(pull, 'total'));
  expect(repliesOn(pull)).toEqual([expect.stringContaining('It is planted on that line.')]);
});

test('a refused review is named in the summary, until a later one is taken', async () => {
  rig.app.github.fail({ operation: 'pulls/create-review', status: 422, message: 'One is pending' });
  const pull = await rig.reviewed(CHANGE);
  expect(summaryOf(pull)).toContain('The host refused the inline comments: 422 One is pending.');

  await rig.say(pull, 'maintainer', '/diffjury review');
  expect([threadsOf(pull).length, summaryOf(pull).includes('refused')]).toEqual([1, false]);
});

test('a 403 in mid-review is named in the summary, and its check is neither left running nor passed', async () => {
  const pull = await open();
  const { github } = rig.app;
  github.fail({ operation: /^repos\/compare/, status: 403 });
  github.intercept = ({ operationId }) =>
    operationId === 'pulls/get' && github.requests.some(({ status }) => status === 403)
      ? { status: 403 }
      : undefined;
  await github.deliver(pull.event('opened'));
  await eventually('the check is concluded', () => checkOf(pull) === 'cancelled');
  expect(summaryOf(pull)).toContain('refused to show the pull request (403 Forbidden)');

  github.intercept = undefined;
  await rig.app.settle();
  expect(checkOf(pull)).toBe('failure');
});
