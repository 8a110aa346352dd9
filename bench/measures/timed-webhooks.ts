import { createHmac } from 'node:crypto';
import { Worker } from 'node:worker_threads';
import type { GitHubStandIn, WebhookEvent } from '../../test/stand-ins/github/index.js';

interface Answer {
  id: string;
  status: number;
  ms: number;
}

/** Delivers webhooks, and keeps how long each took to be answered. */
export class TimedWebhooks {
  readonly answers: Answer[] = [];
  private readonly courier = new Worker(new URL('courier.js', import.meta.url), { execArgv: [] });

  constructor(private readonly github: GitHubStandIn) {
    this.courier.on('message', (answer: Answer) => this.answers.push(answer)).unref();
  }

  send({ id, name, payload }: WebhookEvent): void {
    const body = JSON.stringify(payload);
    const headers = {
      'content-type': 'application/json',
      'x-github-delivery': id,
      'x-github-event': name,
      'x-hub-signature-256': `sha256=${createHmac('sha256', this.github.webhookSecret).update(body).digest('hex')}`,
    };
    this.courier.postMessage({ id, url: this.github.webhookUrl, headers, body });
  }

  /** Of the answers since the last call. */
  takePercentiles(): { median: number; p99: number } {
    const times = this.answers
      .splice(0)
      .map(({ ms }) => ms)
      .sort((a, b) => a - b);
    const at = (share: number): number => times[Math.ceil(times.length * share) - 1] ?? NaN;
    return { median: at(0.5), p99: at(0.99) };
  }
}
