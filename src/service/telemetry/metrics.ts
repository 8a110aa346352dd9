import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Review } from '../../domain/report.js';
import { isCall, type TraceEvent } from '../../domain/trace.js';
import { QUEUE_NAMES, type QueueName, type Queues } from '../queues.js';

const SECONDS = [0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900];

/** What one process has done since it started. No label names a repository or a person. */
export class Metrics {
  readonly registry = new Registry();
  private readonly webhooks = this.counter('webhooks_total', 'Verified webhooks.', 'outcome');
  private readonly reviews = this.counter('reviews_total', 'Finished reviews.', 'status');
  private readonly calls = this.counter('calls_total', 'Model calls and tool calls.', 'kind', 'outcome');
  private readonly tokens = this.counter('tokens_total', 'Tokens, where input includes cached.', 'kind');
  private readonly cost = this.counter('cost_usd_total', 'The cost of calls to models with a known price.');
  private readonly unpriced = this.counter('unpriced_calls_total', 'Model calls whose cost is not known.');
  private readonly budgetWarnings = this.counter(
    'budget_warnings_total',
    "Reviews that ended with 80% or more of their repository's monthly budget spent.",
  );
  private readonly jobSeconds = this.histogram('job_seconds', 'Attempts at jobs.', 'queue', 'outcome');
  private readonly reviewSeconds = this.histogram('review_seconds', 'From the webhook to the result.');

  constructor(queues: Queues) {
    collectDefaultMetrics({ register: this.registry });
    this.registry.registerMetric(
      new Gauge({
        name: 'diffjury_queue_depth',
        help: 'Jobs that are waiting, delayed or running, among all processes. Absent while Redis is down.',
        labelNames: ['queue'],
        registers: [],
        async collect() {
          this.reset();
          await Promise.allSettled(
            QUEUE_NAMES.map(async (queue) => this.set({ queue }, await queues.countJobs(queue))),
          );
        },
      }),
    );
  }

  countWebhook(outcome: 'queued' | 'ignored' | 'failed'): void {
    this.webhooks.inc({ outcome });
  }

  countReview({ status }: Review, ms: number): void {
    this.reviews.inc({ status });
    this.reviewSeconds.observe(ms / 1000);
  }

  countCalls(events: readonly TraceEvent[]): void {
    for (const { kind, outcome, tokens, usd } of events.filter(isCall)) {
      this.calls.inc({ kind, outcome: outcome === 'ok' ? 'ok' : 'failed' });
      for (const [name, count] of Object.entries({ ...tokens })) this.tokens.inc({ kind: name }, count);
      if (usd) this.cost.inc(usd);
      if (usd === null) this.unpriced.inc();
    }
  }

  countBudgetWarning(): void {
    this.budgetWarnings.inc();
  }

  timeJob(queue: QueueName): (outcome: 'done' | 'delayed' | 'failed') => void {
    const stop = this.jobSeconds.startTimer({ queue });
    return (outcome) => void stop({ outcome });
  }

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `diffjury_${name}`, help, labelNames, registers: [this.registry] });
  }

  private histogram(name: string, help: string, ...labelNames: string[]): Histogram {
    return new Histogram({
      name: `diffjury_${name}`,
      help,
      labelNames,
      buckets: SECONDS,
      registers: [this.registry],
    });
  }
}
