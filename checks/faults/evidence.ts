import { toScope } from '../../src/store/keys.js';
import type { LoggedRequest } from '../../test/stand-ins/github/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import type { Chaos } from './chaos.js';
import type { Entry } from './diary.js';
import type { Story } from './story.js';

/** All that is known of a pull request that ended wrong: what happened, what GitHub shows, and its record. */
export async function gatherEvidence(app: Deployment, chaos: Chaos, story: Story): Promise<string> {
  const { pull, heads } = story;
  const { id, installationId } = pull.repository;
  const scope = toScope({ installation: installationId, id });
  const checks = heads.flatMap(({ sha }) => pull.checkRuns(sha));
  return [
    'What happened:',
    ...listEvents(app, chaos, story).map(({ at, text }) => `  ${new Date(at).toISOString()}  ${text}`),
    'What GitHub shows:',
    ...checks.map(
      (check) =>
        `  check ${check.id} (${check.external_id}) on ${check.head_sha}: ${check.conclusion ?? check.status}, ${check.output.title}`,
    ),
    ...[...pull.issueComments, ...pull.reviewComments].map(
      (comment) => `  comment ${comment.id}: ${JSON.stringify(comment.body)}`,
    ),
    'What is stored:',
    `  ${JSON.stringify(await app.store.pulls.load({ scope, pull: pull.number }))}`,
  ].join('\n');
}

function listEvents(app: Deployment, chaos: Chaos, story: Story): Entry[] {
  const { pull, diary, webhooks } = story;
  const deliveries = app.github.deliveries
    .filter(({ event }) => webhooks.includes(event))
    .map(({ event, status, deliveredAt }) => ({
      at: Date.parse(deliveredAt),
      text: `in this second, webhook ${event.id} got ${status}`,
    }));
  const requests = listRequests(app, story).map((request) => {
    const { time, method, path, status, body = '' } = request;
    const fault = JSON.stringify(chaos.answers.inflicted.get(request)) ?? status;
    return { at: time, text: `${method} ${path} got ${fault} ${JSON.stringify(body).slice(0, 200)}` };
  });
  const logged = app.processes.flatMap(({ log, pid }) =>
    log
      .filter((line) => line.repository === pull.repository.fullName && line.pull === pull.number)
      .map(({ time, job, msg, cause }) => ({
        at: new Date(time as string | number).getTime(),
        text: `process ${pid}: ${JSON.stringify({ job, msg, cause })}`,
      })),
  );
  const own = [...diary.entries, ...deliveries, ...requests, ...logged];
  const times = own.map(({ at }) => at);
  const around = chaos.diary.entries.filter(
    ({ at }) => at > Math.min(...times) - 20_000 && at < Math.max(...times) + 20_000,
  );
  return [...own, ...around].sort((one, other) => one.at - other.at);
}

function listRequests({ github }: Deployment, { pull, heads }: Story): LoggedRequest[] {
  const shas = heads.map(({ sha }) => sha);
  const names = [
    ...['pulls', 'issues'].map((kind) => `/${kind}/${pull.number}/`),
    ...[...pull.issueComments, ...pull.reviewComments].map(({ id }) => `/comments/${id}/`),
    ...shas.flatMap((sha) => pull.checkRuns(sha)).map(({ id }) => `/check-runs/${id}/`),
    ...shas,
  ];
  return github.requests.filter(
    ({ path, body }) =>
      path.startsWith(`/repos/${pull.repository.fullName}/`) &&
      names.some((name) => `${path}/ ${JSON.stringify(body)}`.includes(name)),
  );
}
