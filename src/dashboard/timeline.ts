import { html } from 'hono/html';
import { groupBy } from '../domain/collections.js';
import { plural } from '../domain/text.js';
import { isCall, type TraceEvent, sumUsage } from '../domain/trace.js';
import { durationText } from '../render/phrases.js';
import { describeUsage } from './cost.js';
import type { Html } from './layout.js';
import { table } from './parts.js';

const WIDTH = 1000;
/** A call that took no time must still be seen. */
const NARROWEST = 3;
const MOST_JOBS = 300;
const COLOURS = { job: 'faint', decision: 'faint', model: 'accent', tool: 'partial' } as const;

/** A row for each job, with its model calls and tool calls, from the webhook to the result. */
export function timeline(trace: readonly TraceEvent[], from: number, to: number): Html {
  if (trace.length === 0) return html`<p class="soft">No job ran.</p>`;
  const scaled = (ms: number): number => Math.round((ms / Math.max(1, to - from)) * WIDTH);
  const bar = (event: TraceEvent): Html => {
    const { kind, name, startedAt, ms, outcome } = event;
    const colour = isCall(event) && outcome !== 'ok' ? 'failed' : COLOURS[kind];
    return html`<rect
      class="bars ${colour}"
      x="${scaled(startedAt - from)}"
      width="${Math.max(NARROWEST, scaled(ms))}"
      height="1"
    >
      <title>${name}: ${durationText(ms)}, ${outcome}</title>
    </rect>`;
  };
  const waited = (trace[0]?.startedAt ?? from) - from;
  const start: TraceEvent = {
    kind: 'job',
    job: 'plan',
    name: 'wait and plan',
    startedAt: from,
    ms: waited,
    outcome: 'ok',
  };
  const jobs = [...groupBy([start, ...trace], ({ job }) => job)];
  const rows = jobs.slice(0, MOST_JOBS).map(([id, events]) => {
    const job = events.find(({ kind }) => kind === 'job') ?? events[0];
    const calls = events.filter((event) => event !== job);
    const steps = calls.map(({ kind, name, startedAt, ms, outcome, tokens }) => [
      `${kind} ${name}`,
      durationText(startedAt - from),
      durationText(ms),
      tokens ? `${tokens.input} in, ${tokens.output} out` : '',
      html`<span class="text">${outcome}</span>`,
    ]);
    return html`<details>
      <summary>
        <span title="${id}">${job.name}</span>
        <svg viewBox="0 0 ${WIDTH} 1" preserveAspectRatio="none" aria-hidden="true">
          ${[job, ...calls].map(bar)}
        </svg>
        <span class="soft">${durationText(job.ms)}</span>
      </summary>
      <p>Outcome: ${job.outcome}. It made ${describeUsage(sumUsage(calls))}.</p>
      ${steps.length > 0 ? table(['Step', 'Start', 'Time', 'Tokens', 'Outcome'], steps) : ''}
    </details>`;
  });
  const legend = { faint: 'job', accent: 'model call', partial: 'tool call', failed: 'failed call' };
  return html`<div class="card timeline">
    ${rows}
    ${jobs.length > MOST_JOBS ? html`<p class="soft">And ${plural(jobs.length - MOST_JOBS, 'later job')}.</p>` : ''}
    <ul class="legend">
      ${Object.entries(legend).map(([colour, name]) => html`<li><i class="${colour}"></i>${name}</li>`)}
    </ul>
  </div>`;
}
