import { expect, test } from '@jest/globals';
import { PATHS, repositoryPath } from '../../src/dashboard/paths.js';
import { toScope } from '../../src/store/keys.js';
import type { StandInPull } from '../stand-ins/github/index.js';
import { eventually } from '../support/eventually.js';
import { fault, source } from '../support/planted.js';
import { checkOf, GATED, repliesOn, summaryOf, useDeployment } from './rig.js';

const TOKEN = 'open sesame';
const rig = useDeployment({ settings: { DIFFJURY_DASHBOARD_TOKEN: TOKEN } }, false);

const SHADOW = { '.github/diffjury.yml': 'shadow: true\nfail_on: major\n' };
const plant = (name: string): Record<string, string> => ({ [`${name}.js`]: source(fault({ name })) });

/** The requests since the last call that could have changed anything. Git is only fetched from. */
function takeWrites(): string[] {
  return rig.app.github.requests
    .splice(0)
    .filter(({ method, operationId, body }) =>
      operationId === 'graphql'
        ? JSON.stringify(body).includes('mutation')
        : method !== 'GET' && !['git', 'apps/create-installation-access-token'].includes(operationId),
    )
    .map(({ operationId }) => operationId);
}

async function restart(operator: object = {}): Promise<void> {
  await rig.app.processes.at(-1)?.stop();
  await rig.app.serve('all', { DIFFJURY_CONFIG: await rig.app.operatorFile(operator) });
}

async function readReviewPage({ repository, number }: StandInPull, generation: number): Promise<string> {
  const origin = rig.app.processes.at(-1)?.url ?? '';
  const body = new URLSearchParams({ token: TOKEN });
  const signedIn = await fetch(origin + PATHS.signIn, { method: 'POST', body, redirect: 'manual' });
  const cookie = signedIn.headers.get('set-cookie')?.split(';')[0] ?? '';
  const scope = toScope({ id: repository.id, installation: repository.installationId });
  const path = `${repositoryPath(scope)}/pulls/${number}/reviews/${generation}`;
  return (await fetch(origin + path, { headers: { cookie } })).text();
}

test('nothing is written through pushes, commands, a merge queue, a failure and a restart', async () => {
  const { app } = rig;
  await restart({ shadow: true });
  const unconfigured = await rig.reviewed({ files: plant('first') });
  const lateCommand = unconfigured.comment('maintainer', '/diffjury help');
  await rig.say(unconfigured, 'maintainer', '/diffjury help');
  const pull = await rig.reviewed({ files: plant('first') }, SHADOW);

  await restart();
  await rig.pushed(pull, plant('second'));
  for (const body of ['/diffjury review', '/diffjury help', '/diffjury nonsense'])
    await rig.say(pull, 'maintainer', body);
  const [queued, unnamed] = [await pull.mergeGroupEvent(), await pull.mergeGroupEvent()];
  Object.assign(unnamed.payload.merge_group as object, { head_ref: 'refs/heads/queue' });
  await app.send(queued, unnamed);
  const closed = await pull.repository.openPull({ files: plant('third') });
  await app.send(closed.event('opened'));
  closed.state = 'closed';
  await app.send(closed.event('closed'));
  const orphan = await pull.repository.work.git('commit-tree', '-m', 'Unrelated', 'HEAD^{tree}');
  const failed = await pull.repository.openPull({ head: orphan });
  await app.send(failed.event('opened'));

  expect(takeWrites()).toEqual([]);
  expect(await readReviewPage(pull, 3)).toMatch(/Shadow mode[^]*failure<\/strong>: 2 findings are major/);
  expect(await readReviewPage(failed, 1)).toMatch(/Shadow mode[^]*could not be made/);

  await pull.repository.commitToDefault(GATED);
  await app.send(closed.event('labeled'));
  expect(takeWrites()).toEqual([]);
  await app.send(pull.event('labeled'), unconfigured.commentEvent(lateCommand));
  expect([checkOf(pull), pull.checkRuns().length]).toEqual(['failure', 1]);
  expect(summaryOf(pull)).toContain('Planted second');
  expect([repliesOn(pull), repliesOn(unconfigured)]).toEqual([[], []]);
  expect(new Set(takeWrites())).toEqual(
    new Set(['checks/create', 'issues/create-comment', 'pulls/create-review']),
  );

  await pull.repository.commitToDefault(SHADOW);
  await rig.say(pull, 'maintainer', '/diffjury pause');
  await rig.pushed(pull, plant('fifth'));
  expect(takeWrites()).toEqual([]);
});

test("the owner's file holds before git has read it, and goes on holding when it may no longer be read", async () => {
  const { app } = rig;
  await restart();
  const account = { owner: 'quiet', installationId: 900 };
  await app.github.createRepository({ ...account, name: '.github', files: SHADOW });
  const repository = await app.github.createRepository({ ...account, name: 'shop', files: { 'a.js': '' } });
  const pull = await repository.openPull({ files: plant('first') });
  takeWrites();
  let release = (): void => undefined;
  const held = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
  app.github.intercept = ({ operationId }) => (operationId === 'git' ? held : undefined);
  await app.github.deliver(pull.event('opened'));
  const key = { scope: toScope({ id: repository.id, installation: 900 }), pull: pull.number };
  await eventually('the first check is withheld', async () =>
    Boolean((await app.store.pulls.load(key))?.unposted),
  );
  release();
  await app.settle();

  app.github.fail({ operation: 'repos/get-content', status: 403, times: Infinity });
  await rig.say(pull, 'maintainer', '/diffjury help');
  expect(takeWrites()).toEqual([]);
});

test('a settings file with capitals in its name keeps commands unanswered too', async () => {
  await restart();
  const pull = await rig.reviewed({ files: plant('first') }, { '.github/Diffjury.yml': 'shadow: true\n' });
  takeWrites();
  await rig.say(pull, 'maintainer', '/diffjury help');

  expect([pull.summaries(), takeWrites()]).toEqual([[], []]);
});
