import { once } from 'node:events';
import { describe, expect, test } from '@jest/globals';
import type { StandInPull } from '../stand-ins/github/index.js';
import { listen } from '../stand-ins/listen.js';
import { eventually } from '../support/eventually.js';
import { fault, filler, findsPlanted, source } from '../support/planted.js';
import { checkOf, GATED, summaryOf, useDeployment, verdictOf } from './rig.js';

const rig = useDeployment({ operator: { verifier: false } }, false);

const CHANGE = { files: { 'a.js': source(filler(3), fault({ name: 'total' })) } };

async function opened(base = {}): Promise<StandInPull> {
  const pull = await (await rig.app.newRepository(base)).openPull(CHANGE);
  expect(await rig.app.github.deliver(pull.event('opened'))).toBe(200);
  return pull;
}

/** Holds back the correctness reviewer's answer, and gives the way to let it go. */
function holdCorrectness(): () => void {
  const release = new AbortController();
  rig.app.model.script = async (call) => {
    if (call.role === 'correctness' && !release.signal.aborted) await once(release.signal, 'abort');
    return findsPlanted(call);
  };
  return () => release.abort();
}

function onlyCorrectnessIsLeft(): Promise<void> {
  const { model, queues } = rig.app;
  return eventually(
    'one task is left',
    async () => model.calls.length === 5 && (await queues.countJobs('task')) === 1,
  );
}

test('the web role only queues, and a worker that starts later makes the review', async () => {
  await rig.app.serve('web');
  const pull = await opened();
  expect([await rig.app.queues.countJobs('event'), pull.checkRuns()]).toEqual([1, []]);

  await rig.app.serve('worker');
  await rig.app.settle();
  expect(verdictOf(pull)).toContain('1 major');
});

test('SIGTERM finishes the review in hand', async () => {
  const service = await rig.app.serve();
  const release = holdCorrectness();
  const pull = await opened();
  await onlyCorrectnessIsLeft();
  const exitCode = service.stop();
  await eventually('it drains', () => service.log.some(({ msg }) => msg === 'draining'));
  release();

  expect([await exitCode, verdictOf(pull), checkOf(pull)]).toEqual([
    0,
    expect.stringContaining('1 major'),
    'neutral',
  ]);
});

test("another worker finishes a killed one's review, and pays only for the call that was cut off", async () => {
  const [, worker] = await Promise.all([rig.app.serve('web'), rig.app.serve('worker')]);
  const release = holdCorrectness();
  const pull = await opened();
  await onlyCorrectnessIsLeft();
  await worker.stop('SIGKILL');
  release();
  await rig.app.serve('worker');
  await rig.app.settle();

  expect([verdictOf(pull), checkOf(pull)]).toEqual([expect.stringContaining('1 major'), 'neutral']);
  expect(rig.app.model.calls.slice(5).map(({ role }) => role)).toEqual(['correctness', 'editor']);
});

test('a review outlasts a restart of Redis, and a webhook that was refused meanwhile is asked for again', async () => {
  const { github, redis } = rig.app;
  const service = await rig.app.serve();
  const status = async (path: string): Promise<number> => (await fetch(service.url + path)).status;
  const release = holdCorrectness();
  const first = await opened();
  const second = await first.repository.openPull(CHANGE);
  await onlyCorrectnessIsLeft();

  await redis.kill();
  release();
  expect(await github.deliver(second.event('opened'))).toBe(500);
  expect([await status('/healthz'), await status('/readyz'), await status('/metrics')]).toEqual([
    200, 503, 200,
  ]);
  await redis.start();
  await eventually('the first is reviewed', () => checkOf(first) === 'neutral');
  expect([await status('/readyz'), rig.app.model.calls.length]).toEqual([200, 6]);

  await rig.app.serve('web');
  await eventually('the second is reviewed', () => checkOf(second) === 'neutral');
  expect([first.reviews.length, second.reviews.length]).toEqual([1, 1]);
});

describe('with one process', () => {
  test('a review waits out an outage of GitHub', async () => {
    await rig.app.serve();
    rig.app.github.fail({ operation: 'pulls/get', status: 503, times: 2 });
    rig.app.github.fail({ operation: 'git', status: 503 });
    const pull = await opened();
    await rig.app.settle();

    expect([verdictOf(pull), checkOf(pull)]).toEqual([expect.stringContaining('1 major'), 'neutral']);
  });

  test('a review that passes its deadline is published as partial', async () => {
    await rig.app.serve('all', {
      DIFFJURY_CONFIG: await rig.app.operatorFile({ review_deadline_minutes: 0.05 }),
    });
    holdCorrectness();
    const pull = await opened(GATED);
    await rig.app.settle();

    expect(summaryOf(pull)).toMatch(/partial review.*ran out of time/s);
    expect(checkOf(pull)).toBe('failure');
  });

  test('no Redis need be given, and what was stored is there after a restart', async () => {
    const settings = { REDIS_URL: undefined, OPENAI_BASE_URL: undefined, DIFFJURY_MODEL: undefined };
    const service = await rig.app.serve('all', settings, ['--no-model']);
    const pull = await opened();
    await eventually('it is reviewed', () => checkOf(pull) === 'success');
    const whileUp = await rig.app.run(['data', 'list'], settings);
    await service.stop();

    expect(summaryOf(pull)).toContain('No model read this change');
    expect(whileUp.stdout).toContain(pull.repository.fullName);
    expect(await rig.app.run(['data', 'list'], settings)).toEqual(whileUp);
  });

  test('metrics, logs and spans follow a review from webhook to comment', async () => {
    const batches: string[] = [];
    const collector = await listen(async (request) =>
      Response.json({ accepted: batches.push(await request.text()) }),
    );
    const service = await rig.app.serve('all', {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin,
      LOG_LEVEL: 'debug',
    });
    const pull = await opened();
    await rig.app.settle();
    const metrics = await (await fetch(`${service.url}/metrics`)).text();
    await service.stop();
    await collector.close();

    expect(metrics).toContain('diffjury_reviews_total{status="complete"} 1');
    expect(metrics).toContain('diffjury_calls_total{kind="model",outcome="ok"} 6');
    expect(metrics).not.toMatch(/acme|shop/);
    expect(service.log.find(({ msg }) => msg === 'reviewed')).toMatchObject({
      delivery: rig.app.github.deliveries.at(-1)?.event.id,
      repository: pull.repository.fullName,
      pull: pull.number,
      job: expect.stringMatching(/^aggregate\//),
    });
    expect(service.lines.join('\n')).not.toMatch(/fault\(|PRIVATE KEY|ghs_/);
    const spans = [...batches.join('').matchAll(/"traceId":"(\w+)"[^{}]*?"name":"([^"]+)"/g)];
    expect(new Set(spans.map(([, trace]) => trace)).size).toBe(1);
    expect(new Set(spans.map(([, , name]) => name))).toEqual(
      new Set(['webhook', 'event', 'prepare', 'task', 'model scripted', 'aggregate', 'publish']),
    );
  });
});

test('start-up names every wrong setting at once', async () => {
  const wrong = {
    APP_ID: 'mine',
    PRIVATE_KEY: 'lost',
    WEBHOOK_SECRET: '',
    PORT: 'eighty',
    REDIS_URL: '',
    DIFFJURY_MODEL: '',
    OPENAI_BASE_URL: '',
  };
  const { exitCode, stderr } = await rig.app.run(['serve', '--role', 'web'], wrong);

  expect(exitCode).toBe(2);
  for (const name of ['APP_ID', 'PRIVATE_KEY', 'WEBHOOK_SECRET', 'PORT', 'REDIS_URL', '--no-model'])
    expect(stderr).toContain(name);
});
