import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError, type Job, Worker } from 'bullmq';
import { describeCause } from '../analysis/secrets/masked-errors.js';
import { RetryLater } from '../domain/errors.js';
import { Shadowed } from '../pull/shadow.js';
import { describeFull } from '../store/full.js';
import { KEYS } from '../store/keys.js';
import type { JobContext, WorkerContext } from './context.js';
import { runAggregateJob } from './jobs/aggregate.js';
import { runAnswerJob } from './jobs/answer.js';
import { runEventJob } from './jobs/event.js';
import { runPrepareJob } from './jobs/prepare.js';
import { runPublishJob } from './jobs/publish.js';
import { runTaskJob } from './jobs/task.js';
import { backoffMs, type JobData, type Jobs, QUEUE_NAMES, type QueueName } from './queues.js';

/** A dead worker's jobs are taken over within the sum of these. */
const LOCK_MS = 15_000;
const STALL_CHECK_MS = 5000;
/** How long a drain goes on taking the jobs that the stage before has left waiting. */
const FOLLOW_UP_MS = 3000;
/** Before a job is run again whose transaction Redis had no room for. It uses up no attempt. */
const FULL_MS = 2000;

interface QueueWork<Name extends QueueName> {
  handle: (context: JobContext, job: Jobs[Name]) => Promise<void>;
  concurrency: number;
  /** How many workers may die on one job before it fails. */
  stalls: number;
}

export interface Workers {
  /** Finishes the jobs in hand, and those that follow from them, stage by stage. */
  drain(): Promise<void>;
  /** Leaves the jobs in hand to other workers. */
  abandon(): Promise<void>;
}

export function startWorkers(context: WorkerContext): Workers {
  const calls = context.settings.operator.calls.max_in_flight;
  const work: { [Name in QueueName]: QueueWork<Name> } = {
    event: { handle: runEventJob, concurrency: 16, stalls: 1000 },
    prepare: { handle: runPrepareJob, concurrency: 8, stalls: 1000 },
    // The extra places are for analyzers, which need not wait for a model.
    task: { handle: runTaskJob, concurrency: calls + 8, stalls: 5 },
    aggregate: { handle: runAggregateJob, concurrency: calls, stalls: 5 },
    answer: { handle: runAnswerJob, concurrency: 4, stalls: 5 },
    publish: { handle: runPublishJob, concurrency: 16, stalls: 1000 },
  };
  const start = <Name extends QueueName>(name: Name): Worker => startWorker(context, name, work[name]);
  const workers = QUEUE_NAMES.map((name) => ({ name, worker: start(name) }));
  return {
    async drain() {
      for (const { name, worker } of workers) {
        const queue = context.queues.all[name];
        const until = Date.now() + FOLLOW_UP_MS;
        while (Date.now() < until && (await queue.getJobCountByTypes('waiting', 'prioritized')) > 0)
          await sleep(50);
        await worker.close();
      }
    },
    async abandon() {
      await Promise.all(workers.map(({ worker }) => worker.close(true)));
    },
  };
}

function startWorker<Name extends QueueName>(
  context: WorkerContext,
  name: Name,
  work: QueueWork<Name>,
): Worker {
  const worker = new Worker<JobData<Name>>(name, (job, token = '') => run(context, name, work, job, token), {
    connection: context.store.redis,
    prefix: KEYS.queues,
    concurrency: work.concurrency,
    lockDuration: LOCK_MS,
    stalledInterval: STALL_CHECK_MS,
    maxStalledCount: work.stalls,
    runRetryDelay: 1000,
    settings: { backoffStrategy: (attemptsMade) => backoffMs(name, attemptsMade) },
  });
  worker.on('error', (error) =>
    context.log.debug({ queue: name, cause: describeCause(error) }, 'a queue faltered'),
  );
  return worker;
}

async function run<Name extends QueueName>(
  context: WorkerContext,
  name: Name,
  { handle }: QueueWork<Name>,
  job: Job<JobData<Name>>,
  token: string,
): Promise<void> {
  await context.intake.giveWay();
  const { origin } = job.data;
  const fields = {
    delivery: origin.delivery,
    ...(await describeSubject(context, job.data)),
    job: `${name}/${job.id}`,
  };
  const log = context.log.child(fields);
  const finish = context.metrics.timeJob(name);
  const confirmLock = async (): Promise<void> => {
    if (!(await job.extendLock(token, LOCK_MS))) throw new Error('another worker has taken this job over');
  };
  const facts = { log, confirmLock, failures: job.attemptsMade, stalls: job.stalledCounter };
  try {
    await context.tracer.span(name, origin.traceparent, fields, (traceparent) =>
      handle({ ...context, ...facts, origin: { ...origin, traceparent } }, job.data),
    );
    finish('done');
    log.debug({}, 'job done');
  } catch (error) {
    // Tried again, it would make its write as soon as shadow mode is switched off.
    if (error instanceof Shadowed) return finish('done');
    if (error instanceof RetryLater || describeFull(error)) {
      const ms = error instanceof RetryLater ? error.delayMs : FULL_MS;
      finish('delayed');
      log.info({ cause: describeCause(error), ms }, 'job delayed');
      await job.moveToDelayed(Date.now() + ms, token);
      throw new DelayedError();
    }
    finish('failed');
    log.warn({ cause: describeCause(error), attempt: job.attemptsMade + 1 }, 'job failed');
    // BullMQ stores what is thrown, and the original may hold a request or a command's output.
    throw new Error(describeCause(error), { cause: error });
  }
}

async function describeSubject(
  { store }: WorkerContext,
  data: JobData,
): Promise<{ repository?: string; pull?: number }> {
  if ('key' in data)
    return { repository: (await store.repositories.get(data.key.scope))?.fullName, pull: data.key.pull };
  const { event } = data;
  return {
    repository: 'repository' in event ? event.repository.fullName : undefined,
    pull: 'pull' in event ? event.pull : undefined,
  };
}
