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

  /** How long each answer since the last call took, in the order of their arrival. */
  takeTimes(): number[] {
    return this.answers.splice(0).map(({ ms }) => ms);
  }
}

export function findP99(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(times.length * 0.99) - 1] ?? NaN;
}
