import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Hono } from 'hono';
import type { Redis } from 'ioredis';
import { AnalysisProcess } from '../analysis/process/analysis-process.js';
import { warmUp } from '../analysis/process/warm-up.js';
import { describeCause } from '../analysis/secrets/masked-errors.js';
import { listModels } from '../config/providers/endpoint.js';
import type { Logger } from '../domain/logger.js';
import type { Environment } from '../git/git.js';
import type { ConnectHost } from '../pull/ports/host.js';
import { createEngine } from '../review/create-engine.js';
import { recoverImport } from '../store/archive/import.js';
import { CLIENT_NAMES } from '../store/clients.js';
import { connect, ensureUsable } from '../store/connection.js';
import { findWriteProblem } from '../store/full.js';
import { startPrivateRedis } from '../store/private-redis.js';
import { RateLimits } from '../store/rate-limits.js';
import { Store } from '../store/store.js';
import type { Service } from './context.js';
import { GitCache } from './git-cache.js';
import { listen } from './http.js';
import { Intake } from './intake.js';
import { OpenReviews } from './open-reviews.js';
import { Queues } from './queues.js';
import type { ServiceSettings } from './settings.js';
import { relayWebhooks } from './smee.js';
import { Metrics } from './telemetry/metrics.js';
import { NO_TRACER } from './telemetry/tracer.js';
import { listWebRoutines, listWorkerRoutines } from './upkeep/routines.js';
import { type Routine, repeatRoutines } from './upkeep/schedule.js';
import { watchRoom } from './upkeep/watch-room.js';
import { startWorkers } from './workers.js';

/** With the rest of the shutdown, this fits the 90 s that the container is given. */
const DRAIN_MS = 75_000;
const CLOSING_MS = 5000;

export interface ServeOptions {
  settings: ServiceSettings;
  /** The first gets the webhooks of `WEBHOOK_PROXY_URL`. */
  hosts: readonly ConnectHost[];
  env: Environment;
  log: Logger;
  /** More routes to serve, such as the dashboard. */
  routes?: (service: Service) => Hono;
  /** Starts the drain. */
  signal: AbortSignal;
}

/** Registers a step of the shutdown, and how long it may take. The last to be registered runs first. */
type OnStop = (step: () => unknown, withinMs?: number) => void;

/** Runs the service until the signal aborts and the jobs in hand are done. */
export async function serve(options: ServeOptions): Promise<void> {
  const { log, signal } = options;
  const steps: { step: () => unknown; withinMs: number }[] = [];
  try {
    await start(options, (step, withinMs = CLOSING_MS) => steps.unshift({ step, withinMs }));
    if (!signal.aborted) await once(signal, 'abort');
    log.info({}, 'draining');
  } finally {
    for (const { step, withinMs } of steps) {
      await Promise.race([step(), sleep(withinMs, undefined, { ref: false })]).catch((error: unknown) =>
        log.warn({ cause: describeCause(error) }, 'a part did not stop cleanly'),
      );
    }
  }
}

async function start({ settings, hosts, env, log, routes }: ServeOptions, onStop: OnStop): Promise<void> {
  const { role, port, proxyUrl, network } = settings;
  const redisUrl = settings.redisUrl ?? (await ownRedis(settings.dataDir, log, onStop));
  const open = async (whileDown: 'wait' | 'fail'): Promise<Pick<Service, 'store' | 'queues' | 'hosts'>> => {
    const redis = await connect(redisUrl, whileDown, log, network, CLIENT_NAMES.service);
    onStop(() => redis.disconnect());
    const queues = new Queues(redis);
    onStop(() => queues.close());
    const connected = hosts.map((connectHost) =>
      connectHost((installation) => new RateLimits(redis, installation)),
    );
    return { store: new Store(redis), queues, hosts: await Promise.all(connected) };
  };

  const front = await open('fail');
  await ensureUsable(front.store.redis);
  await recoverImport(front.store, log);
  reportOutages(front.store.redis, log);
  // OpenTelemetry is not loaded unless there is somewhere to send spans.
  const tracer = settings.tracing
    ? new (await import('./telemetry/otlp-tracer.js')).OtlpTracer(settings.tracing, network)
    : NO_TRACER;
  onStop(() => tracer.close());
  const service: Service = {
    ...front,
    settings,
    tracer,
    log,
    intake: new Intake(),
    metrics: new Metrics(front.queues),
  };
  if (role !== 'web')
    await startWorking({ ...service, ...(await open('wait')) }, front.store.redis, env, onStop);

  const server = port === undefined ? undefined : await listen(service, port, routes?.(service));
  onStop(() => server?.close(), 2 * CLOSING_MS);
  if (server && role !== 'worker') {
    if (proxyUrl) {
      const relay = relayWebhooks(proxyUrl, server.url + (service.hosts[0]?.webhookPath ?? ''), network, log);
      onStop(() => relay.close());
    }
    startRoutines(service, listWebRoutines(service), onStop);
  }
  startRoutines(service, [watchRoom(service)], onStop);
  // The host may only be down, so this holds nothing up.
  for (const host of service.hosts)
    host
      .checkToken?.()
      .catch((error: unknown) =>
        log.warn({ cause: describeCause(error) }, `${host.name} did not accept the token`),
      );
  await warnOfUnpriced(settings, log);
  const served = service.hosts.map(({ name }) => name);
  log.info(
    { role, url: server?.url, hosts: served, model: settings.endpoint?.large ?? 'none' },
    'diffjury is ready',
  );
}

async function warnOfUnpriced({ endpoint, operator }: ServiceSettings, log: Logger): Promise<void> {
  if (!endpoint) return;
  const { Catalog, explainUnpriced } = await import('../agent/catalog.js');
  const catalog = new Catalog(operator.models);
  for (const model of listModels(endpoint, operator))
    if (!catalog.describe(model).price) log.warn({ model }, explainUnpriced(model));
}

async function ownRedis(dataDir: string, log: Logger, onStop: OnStop): Promise<string> {
  const redis = await startPrivateRedis(dataDir, log);
  onStop(() => redis.stop(), DRAIN_MS);
  return redis.url;
}

async function startWorking(service: Service, front: Redis, env: Environment, onStop: OnStop): Promise<void> {
  const { settings, store, log } = service;
  const gitCache = await GitCache.claim(settings.dataDir, env, settings.network);
  onStop(() => gitCache.close());
  const analysis = new AnalysisProcess({ isLowPriority: true });
  const warm = warmUp(analysis);
  const engine = await createEngine(settings, env, log, analysis);
  onStop(() => engine.close());
  await Promise.all([warm, engine.loadProvider()]);
  const reviews = new OpenReviews((key) => store.pulls.isLive(key), log);
  onStop(() => reviews.close());

  const context = { ...service, engine, gitCache, reviews };
  const workers = startWorkers(context);
  onStop(() => workers.abandon(), 1000);
  // With Redis down or full, no job could record that it had finished.
  onStop(async () => (await findWriteProblem(front)) ?? workers.drain(), DRAIN_MS);
  startRoutines(service, listWorkerRoutines(context), onStop);
}

function startRoutines(service: Service, routines: readonly Routine[], onStop: OnStop): void {
  const stop = new AbortController();
  const stopped = repeatRoutines(service, routines, stop.signal);
  onStop(() => {
    stop.abort();
    return stopped;
  }, 1000);
}

function reportOutages(redis: Redis, log: Logger): void {
  let isDown = false;
  redis.on('reconnecting', () => {
    if (!isDown) log.error({}, 'Redis cannot be reached: webhooks are refused and jobs wait');
    isDown = true;
  });
  redis.on('ready', () => {
    if (isDown) log.info({}, 'Redis is back');
    isDown = false;
  });
}
