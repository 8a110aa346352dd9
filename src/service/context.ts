import type { Logger } from '../domain/logger.js';
import type { Host } from '../pull/ports/host.js';
import type { OpenEngine } from '../review/create-engine.js';
import type { Store } from '../store/store.js';
import type { GitCache } from './git-cache.js';
import type { Intake } from './intake.js';
import type { OpenReviews } from './open-reviews.js';
import type { Origin, Queues } from './queues.js';
import type { ServiceSettings } from './settings.js';
import type { Metrics } from './telemetry/metrics.js';
import type { Tracer } from './telemetry/tracer.js';

/** What both roles work with. */
export interface Service {
  settings: ServiceSettings;
  store: Store;
  queues: Queues;
  hosts: readonly Host[];
  intake: Intake;
  metrics: Metrics;
  tracer: Tracer;
  log: Logger;
}

export interface WorkerContext extends Service {
  engine: OpenEngine;
  gitCache: GitCache;
  reviews: OpenReviews;
}

export interface JobContext extends WorkerContext {
  origin: Origin;
  /** How often this job has thrown, and how often its worker has died. */
  failures: number;
  stalls: number;
  /** Rejects if another worker has taken the job over, as happens when this one was frozen for long. */
  confirmLock: () => Promise<void>;
}
