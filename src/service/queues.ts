import type { EventEmitter } from 'node:events';
import { type FlowJob, FlowProducer, type JobsOptions, type JobState, Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { sum } from '../domain/collections.js';
import { digest } from '../domain/digest.js';
import type { UserComment } from '../pull/ports/conversation.js';
import type { HostEvent } from '../pull/ports/events.js';
import type { Task } from '../review/tasks.js';
import { KEYS, pullId, type PullKey, reviewId, type ReviewKey, type Scope, toScope } from '../store/keys.js';
import { secondsFor } from '../store/retention.js';

/** What set a job off. It is handed down to the jobs that follow. */
export interface Origin {
  delivery?: string;
  traceparent?: string;
  /** In milliseconds. */
  at: number;
}

/** What each queue's jobs carry, in the order in which work passes through them. */
export interface Jobs {
  event: { event: HostEvent };
  prepare: { key: PullKey };
  task: { key: ReviewKey; taskId: string };
  aggregate: { key: ReviewKey };
  answer: { key: PullKey; comment: UserComment };
  publish: { key: PullKey };
}

export type QueueName = keyof Jobs;
export type JobData<Name extends QueueName = QueueName> = Jobs[Name] & { origin: Origin };

export const QUEUE_NAMES = ['event', 'prepare', 'task', 'aggregate', 'answer', 'publish'] as const;

/** About a minute's worth, after which a review fails where people can see it. */
export const BRIEF_ATTEMPTS = 8;
/** Before a 404 is believed, since a host can be a moment late in showing a new pull request. */
export const ATTEMPTS_AT_MISSING = 4;
/** About a day's worth, for jobs that can tell nobody until the host is back. */
const PATIENT_ATTEMPTS = 300;
/** BullMQ's lowest priority. */
const LAST_PLACE = 2 ** 21 - 1;
const JOBS_AT_ONCE = 100;

/** A host can still be carrying out a write that it has answered with 502, so publishing never looks again at once. */
export function backoffMs(queue: QueueName, attemptsMade: number): number {
  const least = queue === 'publish' ? 5000 : 0;
  return attemptsMade > 20 ? 300_000 : Math.max(least, Math.min(250 * 2 ** attemptsMade, 60_000));
}

/** Puts work on the queues. Adding what is already there adds nothing. */
export class Queues {
  readonly all: Readonly<Record<QueueName, Queue<JobData>>>;
  private readonly flows: FlowProducer;

  constructor(connection: Redis) {
    const options = { connection, prefix: KEYS.queues, streams: { events: { maxLen: 100 } } };
    const queues = QUEUE_NAMES.map((name) => [name, new Queue<JobData>(name, options)] as const);
    this.all = Object.fromEntries(queues) as Queues['all'];
    this.flows = new FlowProducer(options);
    // These repeat the connection's own errors, which are logged there.
    const emitters: EventEmitter[] = [...Object.values(this.all), this.flows];
    for (const emitter of emitters) emitter.on('error', () => undefined);
  }

  async event(event: HostEvent, origin: Origin): Promise<void> {
    const jobId = `delivery-${digest(origin.delivery)}`;
    await this.all.event.add(event.kind, { event, origin }, { ...optionsFor(PATIENT_ATTEMPTS), jobId });
  }

  prepare(key: PullKey, origin: Origin): Promise<void> {
    return this.oneAtATime('prepare', key, origin);
  }

  publish(key: PullKey, origin: Origin): Promise<void> {
    return this.oneAtATime('publish', key, origin);
  }

  async answer(key: PullKey, comment: UserComment, origin: Origin): Promise<void> {
    const jobId = `${pullId(key)}_${comment.id}`;
    await this.all.answer.add('answer', { key, comment, origin }, { ...optionsFor(BRIEF_ATTEMPTS), jobId });
  }

  /** Each task takes its place behind the `ahead` jobs that its own installation already has. */
  async review(key: ReviewKey, tasks: readonly Task[], ahead: number, origin: Origin): Promise<void> {
    const children = tasks.map(({ id, name }, index) => ({
      name,
      queueName: 'task',
      data: { key, taskId: id, origin } satisfies JobData<'task'>,
      opts: {
        ...optionsFor(BRIEF_ATTEMPTS),
        jobId: `${reviewId(key)}_${id}`,
        priority: Math.min(ahead + index + 1, LAST_PLACE),
        ignoreDependencyOnFailure: true,
      },
    }));
    await this.flows.add({ ...aggregateJob(reviewId(key), key, origin), children });
  }

  /** Aggregates what there is, without waiting for the tasks. */
  async cutShort(key: ReviewKey, origin: Origin): Promise<void> {
    await this.flows.add(aggregateJob(lateId(key), key, origin));
  }

  /** Where a review's last job stands. It is unknown before it is added and once it is done. */
  getState(key: ReviewKey): Promise<JobState | 'unknown'> {
    return this.all.aggregate.getJobState(reviewId(key));
  }

  /** Why a review's last job gave up, if it has. */
  async findFailure(key: ReviewKey): Promise<string | undefined> {
    for (const id of [reviewId(key), lateId(key)]) {
      const job = await this.all.aggregate.getJob(id);
      if (await job?.isFailed()) return job?.failedReason;
    }
    return undefined;
  }

  /** Jobs that are waiting, delayed or running. */
  async countJobs(name: QueueName): Promise<number> {
    const counts = await this.all[name].getJobCounts('waiting', 'prioritized', 'delayed', 'active');
    return sum(Object.values(counts));
  }

  /** Deletes the failed jobs of the chosen repositories, which may hold a comment's text. */
  async removeFailed(isChosen: (scope: Scope) => boolean): Promise<void> {
    for (const queue of Object.values(this.all)) {
      // The newest come first, so a job that fails meanwhile makes none be passed over.
      for (let kept = 0, isDone = false; !isDone;) {
        const jobs = await queue.getFailed(kept, kept + JOBS_AT_ONCE - 1);
        for (const job of jobs) {
          const scope = findScope(job.data);
          if (scope && isChosen(scope)) await job.remove({ removeChildren: false });
          else kept += 1;
        }
        isDone = jobs.length === 0;
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([...Object.values(this.all), this.flows].map((each) => each.close()));
  }

  /** Runs one such job at a time for a pull request. One that is added meanwhile runs afterwards. */
  private async oneAtATime(
    name: 'prepare' | 'publish',
    { scope, pull }: PullKey,
    origin: Origin,
  ): Promise<void> {
    const key = { scope, pull };
    const deduplication = { id: pullId(key), keepLastIfActive: true };
    await this.all[name].add(name, { key, origin }, { ...optionsFor(PATIENT_ATTEMPTS), deduplication });
  }
}

function optionsFor(
  attempts: number,
): Pick<JobsOptions, 'attempts' | 'backoff' | 'removeOnComplete' | 'removeOnFail' | 'stackTraceLimit'> {
  return {
    attempts,
    backoff: { type: 'custom' },
    removeOnComplete: true,
    removeOnFail: { age: secondsFor('failedJobs'), count: 1000 },
    stackTraceLimit: 1,
  };
}

function aggregateJob(jobId: string, key: ReviewKey, origin: Origin): FlowJob {
  const data: JobData<'aggregate'> = { key, origin };
  return { name: 'aggregate', queueName: 'aggregate', data, opts: { ...optionsFor(BRIEF_ATTEMPTS), jobId } };
}

function lateId(key: ReviewKey): string {
  return `${reviewId(key)}_late`;
}

/** A removal names no repository, and its failure is worth keeping. */
function findScope(data: JobData): Scope | undefined {
  if ('key' in data) return data.key.scope;
  return 'repository' in data.event ? toScope(data.event.repository) : undefined;
}
