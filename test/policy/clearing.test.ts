import { describe, expect, test } from '@jest/globals';
import type { Policy } from '../../src/config/policy.js';
import { UsageError } from '../../src/domain/errors.js';
import { parseCommands } from '../../src/pull/commands/parse.js';
import { listAuditEntries } from '../../src/pull/learning/audit.js';
import { checkMayDismiss } from '../../src/pull/permissions.js';
import { syncReactions } from '../../src/pull/reactions.js';
import { FAULTY, GATED, type TestPull, TestRepo } from '../pull/rig.js';
import { fault, filler, source } from '../support/planted.js';

type Reservation = Policy['who_may_clear_critical'];

const CRITICAL = { 'a.js': source(filler(3), fault({ name: 'total', severity: 'critical' })) };
const PEOPLE = ['writer', 'maintainer', 'admin'];

function createRepo(reservation: Reservation): TestRepo {
  const repo = new TestRepo({ config: GATED, policy: { who_may_clear_critical: reservation } });
  for (const login of PEOPLE) repo.host.writers.add(login);
  repo.host.roles.set('maintainer', 'maintain').set('admin', 'admin').set('author', 'admin');
  return repo;
}

async function react(
  pull: TestPull,
  by: string,
  state: 'false_positive' | 'ignored' = 'false_positive',
): Promise<void> {
  pull.hosted.react(pull.findThread().id, by, state);
  await pull.sync();
}

const ACTS: Record<string, (pull: TestPull, by: string) => Promise<unknown>> = {
  dismiss: (pull, by) => pull.say(by, `/diffjury dismiss ${pull.findId()}`),
  ignore: (pull, by) => pull.say(by, '/diffjury ignore', pull.findThread()),
  override: (pull, by) => pull.say(by, '/diffjury override The release is today'),
  '👎': react,
  '😕': (pull, by) => react(pull, by, 'ignored'),
};

describe.each<[Reservation, string[]]>([
  ['write', PEOPLE],
  ['maintain', ['maintainer', 'admin']],
  ['admin', ['admin']],
  [['Writer', 'author', 'visitor'], ['writer']],
])('who_may_clear_critical: %j', (reservation, allowed) => {
  async function listWhoCan(attempt: (pull: TestPull, by: string) => Promise<boolean>): Promise<string[]> {
    const logins = [];
    for (const by of [...PEOPLE, 'author', 'visitor'])
      if (await attempt(await createRepo(reservation).openAndSync({ files: CRITICAL }), by)) logins.push(by);
    return logins;
  }

  test.each(Object.entries(ACTS))('decides who opens the gate by %s', async (_, act) => {
    const opens = async (pull: TestPull, by: string): Promise<boolean> => {
      await act(pull, by);
      return pull.conclusion === 'success';
    };

    expect(await listWhoCan(opens)).toEqual(allowed);
  });

  test('is what checkMayDismiss answers', async () => {
    const may = async (pull: TestPull, by: string): Promise<boolean> => {
      const record = await pull.loadRecord();
      return (await checkMayDismiss(pull.context, record, by, record.findings)) === undefined;
    };

    expect(await listWhoCan(may)).toEqual(allowed);
  });

  test.each(PEOPLE)('decides whether the %s forgets all, even where nothing was reviewed', async (by) => {
    const pull = createRepo(reservation).open();
    await pull.say('writer', '/diffjury remember Money is in cents');
    await pull.say(by, '/diffjury forget all');

    expect(await pull.listLessons()).toHaveLength(allowed.includes(by) ? 0 : 1);
  });
});

test.each<[Reservation, string]>([
  ['maintain', "the repository's maintainers and admins"],
  [['ada', 'grace'], '`ada`, `grace`'],
])('a refusal under %j says who can', async (reservation, holders) => {
  const pull = await createRepo(reservation).openAndSync({ files: CRITICAL });
  await pull.say('writer', `/diffjury dismiss ${pull.findId()}`);

  expect(pull.replies).toEqual([
    `The operator's policy lets only ${holders} dismiss or ignore a critical finding.`,
  ]);
});

test('any writer dismisses a major finding, until it turns out to be critical', async () => {
  const pull = await createRepo('admin').openAndSync({ files: FAULTY });
  await pull.say('writer', `/diffjury dismiss ${pull.findId()}`);
  expect([pull.conclusion, pull.host.requests.includes('getRole')]).toEqual(['success', false]);

  pull.alterReview = ({ findings }) => ({
    findings: findings.map((each) => ({ ...each, severity: 'critical' })),
  });
  await pull.push();
  expect(pull.conclusion).toBe('failure');
});

test.each([
  ['writer', 'failure', 0],
  ['admin', 'success', 1],
])("the %s's dismissal in an earlier pull request leaves the next at %s", async (by, conclusion, lessons) => {
  const repo = createRepo(by === 'admin' ? 'admin' : 'write');
  await react(await repo.openAndSync({ files: CRITICAL }), by);
  repo.options.policy = { who_may_clear_critical: 'admin' };
  const next = await repo.openAndSync({ files: CRITICAL });

  expect([next.conclusion, next.reviews[0]?.assignment.lessons.length]).toEqual([conclusion, lessons]);
  expect(listAuditEntries(await next.loadRecord(), 2).map(({ via }) => via)).toEqual(
    lessons ? ['earlier pull request'] : [],
  );
});

test.each([
  ['writer', 'failure'],
  ['admin', 'success'],
])("the %s's 👎 is counted again when the policy arrives", async (by, conclusion) => {
  const pull = await createRepo('write').openAndSync({ files: CRITICAL });
  await react(pull, by);
  pull.context.policy.who_may_clear_critical = 'admin';
  await pull.sync();

  expect([pull.conclusion, await syncReactions(pull.context)]).toEqual([conclusion, false]);
});

test('a new policy holds for commands on a pull request that was reviewed before it', async () => {
  const pull = await createRepo('write').openAndSync({ files: CRITICAL });
  pull.context.policy.who_may_clear_critical = 'admin';
  await pull.say('writer', '/diffjury override Quickly');

  expect([pull.conclusion, pull.replies]).toEqual(['failure', [expect.stringContaining('only')]]);
});

test('a role that the host will not tell opens nothing', async () => {
  const pull = await createRepo('admin').openAndSync({ files: CRITICAL });
  pull.host.failOnce('getRole', { error: new UsageError('Make the bot an administrator.') });

  await expect(pull.say('admin', '/diffjury override Now')).rejects.toThrow('administrator');
  expect((await pull.loadRecord()).override).toBeUndefined();
});

test.each([
  ['forget all: a fresh start', { name: 'forget', target: 'all', reason: 'a fresh start' }],
  ['forget All because we moved', { name: 'forget', target: 'all', reason: 'because we moved' }],
  ['forget all about that rule', { name: 'mistyped' }],
])('/diffjury %s', (words, command) => {
  expect(parseCommands(`/diffjury ${words}`)).toEqual([command]);
});
