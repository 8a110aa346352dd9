import { html } from 'hono/html';
import type { ReviewStatus } from '../domain/report.js';
import { linkToPull } from '../domain/repository.js';
import { durationText } from '../render/phrases.js';
import type { ReviewRow } from '../store/history.js';
import { toScope } from '../store/keys.js';
import type { KnownRepository } from '../store/repositories.js';
import type { Html } from './layout.js';
import { PATHS, reviewPath } from './paths.js';
import { type Period, PERIODS } from './request.js';

export type Cell = Html | string | number;

/** It scrolls sideways on a narrow screen, so a keyboard must be able to reach it. */
export function table(headings: readonly string[], rows: readonly Cell[][], empty = 'Nothing yet.'): Html {
  if (rows.length === 0) return html`<p class="soft">${empty}</p>`;
  return html`<div class="card scroll" tabindex="0" role="group" aria-label="${headings[0]} table">
    <table>
      <thead>
        <tr>
          ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${row.map((cell) => html`<td>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export function tiles(figures: Readonly<Record<string, Cell>>): Html {
  const each = Object.entries(figures).map(
    ([name, value]) =>
      html`<div class="card">
        <dt>${name}</dt>
        <dd>${value}</dd>
      </div>`,
  );
  return html`<dl class="tiles">${each}</dl>`;
}

export function periodLinks({ days }: Period): Html {
  const links = PERIODS.map(
    (each) =>
      html`<a href="?days=${each}" aria-current="${each === days ? 'page' : 'false'}">${each} days</a>`,
  );
  return html`<nav class="periods" aria-label="Period">${links}</nav>`;
}

export function button(
  action: string,
  label: string,
  fields: Readonly<Record<string, string | number>>,
): Html {
  const inputs = Object.entries(fields).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`,
  );
  return html`<form method="post" action="${action}">${inputs}<button class="quiet">${label}</button></form>`;
}

export function retryButton(repository: KnownRepository, pull: number): Html {
  return button(PATHS.retry, 'Review again', { scope: toScope(repository), pull });
}

export function reviewLink(repository: KnownRepository, { pull, generation, title }: ReviewRow): Html {
  return html`<a href="${reviewPath({ scope: toScope(repository), pull, generation })}"
    >#${pull} ${title}</a
  >`;
}

export function pullLink(repository: KnownRepository, pull: number): Html {
  return html`<a href="${linkToPull(repository, pull)}">#${pull}</a>`;
}

export function statusBadge(status: ReviewStatus): Html {
  return html`<span class="badge ${status}">${status}</span>`;
}

export function timeText(at: number | string): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** `known` is what the calls with a price cost, and so not the whole where a review has none. */
export function totalDollars(known: number, reviews: readonly Pick<ReviewRow, 'usage'>[]): string {
  if (reviews.every(({ usage }) => usage.cost_usd !== null)) return dollars(known);
  return known > 0 ? `at least ${dollars(known)}` : dollars(null);
}

export function dollars(usd: number | null): string {
  return usd === null ? 'no price' : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
}

export function durationOrDash(ms: number | null | undefined): string {
  return typeof ms === 'number' ? durationText(ms) : '-';
}
