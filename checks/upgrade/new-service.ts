import assert from 'node:assert/strict';
import { PATHS, reviewPath } from '../../src/dashboard/paths.js';
import { toScope } from '../../src/store/keys.js';
import type { StandInPull } from '../../test/stand-ins/github/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import { eventually } from '../../test/support/eventually.js';
import { type LeftBehind, LESSON } from './old-service.js';
import {
  findThread,
  listConclusions,
  listReplies,
  listThreadNames,
  plant,
  readSummary,
  show,
} from './shown.js';

const DASHBOARD_TOKEN = 'open sesame';
/** A dead worker's jobs are taken over only when their locks have run out. */
const TAKE_OVER_MS = 120_000;

/** Starts this checkout's service on what the old one left. */
export async function checkNewService(app: Deployment, left: LeftBehind): Promise<void> {
  const service = await app.serve('all', { DIFFJURY_DASHBOARD_TOKEN: DASHBOARD_TOKEN });
  await app.settle(TAKE_OVER_MS);
  await checkLeftJobs(app, left);
  await checkLaterWork(app, left.discussed);
  await show('the dashboard opens every page, with the old reviews and lessons', () =>
    checkDashboard(service.url, left.discussed),
  );
  await show('no job failed, and GitHub got no bad request', () => {
    assert.deepEqual(
      service.log.filter(({ msg }) => /failed|could not/.test(msg)),
      [],
    );
    assert.deepEqual(app.github.violations, []);
  });
}

function assertReviewedOnce(pull: StandInPull, name: string): void {
  const [verdict = ''] = readSummary(pull).split('\n');
  assert.match(verdict, /: 1 finding /);
  assert.doesNotMatch(verdict, /partial|failed/);
  assert.deepEqual([listThreadNames(pull), listConclusions(pull)], [[name], ['failure']]);
}

async function checkLeftJobs({ model }: Deployment, left: LeftBehind): Promise<void> {
  const listReviewers = (name: string): string[] =>
    model.calls
      .filter(({ role, text }) => !['editor', 'verifier'].includes(role) && text.includes(`fault('${name}'`))
      .map(({ role }) => role);
  await show(
    'a review that was being read finishes, and asks only the reviewer that had not answered',
    () => {
      assertReviewedOnce(left.beingRead, 'reading');
      assert.deepEqual(listReviewers('reading'), ['correctness']);
    },
  );
  await show('a review that was being verified finishes, and asks no reviewer again', () => {
    assertReviewedOnce(left.beingVerified, 'verifying');
    assert.deepEqual(listReviewers('verifying'), []);
  });
  await show('the queued publish job posts the review that the old service made', () => {
    assertReviewedOnce(left.unpublished, 'unpublished');
    assert.deepEqual(listReviewers('unpublished'), []);
  });
  await show('the queued prepare job runs', () => assertReviewedOnce(left.unprepared, 'unprepared'));
  await show('the queued events run: a new pull request, and a command', () => {
    assertReviewedOnce(left.unheard, 'unheard');
    const emoji = left.command.reactions.map(({ content }) => content);
    assert.deepEqual([listConclusions(left.commanded), emoji], [['success'], ['+1']]);
  });
  await show('the queued question is answered once', () => {
    assert.equal(listReplies(left.discussed).filter((body) => body.includes('It is planted')).length, 1);
  });
}

async function checkLaterWork(app: Deployment, pull: StandInPull): Promise<void> {
  const names = ['meant', 'open', 'wrong'];
  await show("the old service's webhooks, delivered again, change nothing", async () => {
    const count = (): number[] =>
      [app.model.calls, pull.issueComments, pull.reviewComments, pull.repository.checkRuns].map(
        ({ length }) => length,
      );
    const before = count();
    await app.send(...app.github.deliveries.map(({ event }) => event), pull.event('synchronize'));
    assert.deepEqual(count(), before);
  });
  await show('a push that moves every finding repeats no comment', async () => {
    app.model.calls = [];
    await pull.push(plant(names, 12));
    await app.send(pull.event('synchronize'));
    assert.ok(readSummary(pull).split('\n')[0]?.includes(pull.head.slice(0, 7)));
    assert.deepEqual(listThreadNames(pull), names);
  });
  await show('both dismissals hold, and the reviewers are told the lesson', () => {
    assert.match(readSummary(pull), /^.*1 open finding/);
    assert.equal(readSummary(pull).match(/False positive by `maintainer`/g)?.length, 2);
    assert.ok(app.model.calls.some(({ role, text }) => role === 'correctness' && text.includes(LESSON)));
  });
  await show('a dismissal holds in a new pull request too', async () => {
    const next = await pull.repository.openPull({ files: plant(['wrong', 'fresh']) });
    await app.send(next.event('opened'));
    assert.deepEqual(listThreadNames(next), ['fresh']);
  });
  await show("a 👎 on the old service's comment is counted", async () => {
    assert.deepEqual(listConclusions(pull), ['failure']);
    pull.react(findThread(pull, 'open').id, 'maintainer', '-1');
    await eventually('the check passes', () => listConclusions(pull).join() === 'success');
  });
}

async function checkDashboard(origin: string, { repository, number }: StandInPull): Promise<void> {
  const body = new URLSearchParams({ token: DASHBOARD_TOKEN });
  const signedIn = await fetch(origin + PATHS.signIn, { method: 'POST', body, redirect: 'manual' });
  const [cookie = ''] = (signedIn.headers.get('set-cookie') ?? '').split(';');
  const pages = new Map<string, string>([[PATHS.overview, '']]);
  for (const path of pages.keys()) {
    const response = await fetch(origin + path, { headers: { cookie }, redirect: 'manual' });
    assert.equal(response.status, 200, path);
    const text = await response.text();
    pages.set(path, text);
    if (path.startsWith(PATHS.board)) continue;
    assert.doesNotMatch(text, /\bundefined\b|\bNaN\b/, path);
    for (const [, link = ''] of text.matchAll(/<a href="(\/[^"]*)"/g))
      if (!pages.has(link)) pages.set(link, '');
  }
  const scope = toScope({ id: repository.id, installation: repository.installationId });
  assert.match(pages.get(reviewPath({ scope, pull: number, generation: 1 })) ?? '', /Planted wrong/);
  assert.ok(pages.get(PATHS.learning)?.includes(LESSON));
}
