import { html } from 'hono/html';
import type { ReviewStatus } from '../domain/report.js';
import { linkToPull, qualifyName } from '../domain/repository.js';
import { durationText } from '../render/phrases.js';
import type { ReviewRow } from '../store/history.js';
import { toScope } from '../store/keys.js';
import type { KnownRepository } from '../store/repositories.js';
import type { Store } from '../store/store.js';
import type { Html } from './layout.js';
import { PATHS, type Query, reviewPath } from './paths.js';

export type Cell = Html | string | number;

/** It can scroll sideways, so a keyboard must be able to reach it. On a phone, each cell shows its own heading. */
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
              ${row.map((cell, at) => html`<td data-label="${headings[at]}">${cell}</td>`)}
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

export function linkTo(address: string, text: Cell): Html {
  return html`<a href="${address}">${text}</a>`;
}

/** A figure leads to what is behind it, unless that is nothing. */
export function figureLink(address: string, figure: string | number): Cell {
  return /^(?:-|0|0% \(0\/\d+\))$/.test(String(figure)) ? figure : linkTo(address, figure);
}

export function notice(text: Cell): Html {
  return html`<p class="card notice" role="status">${text}</p>`;
}

/** `object` says what it acts on, to those who do not see the row that it stands in. */
export function button(action: string, label: string, object: string, fields: Query): Html {
  return html`<form method="post" action="${action}">
    ${hiddenFields(fields)}<button class="quiet" aria-label="${label}: ${object}">${label}</button>
  </form>`;
}

export function hiddenFields(fields: Query): Html[] {
  return Object.entries(fields).flatMap(([name, value]) =>
    value === undefined ? [] : [html`<input type="hidden" name="${name}" value="${value}" />`],
  );
}

export function retryButton(repository: KnownRepository, pull: number, generation: number): Html {
  const object = `${qualifyName(repository)} #${pull}`;
  return button(PATHS.retry, 'Review again', object, { scope: toScope(repository), pull, generation });
}

/** A review whose findings have expired gets no link, and says so. */
export async function reviewLink(
  store: Store,
  repository: KnownRepository,
  { pull, generation, title }: Pick<ReviewRow, 'pull' | 'generation' | 'title'>,
): Promise<Html> {
  const scope = toScope(repository);
  return (await store.history(scope).hasDetails(pull, generation))
    ? linkTo(reviewPath({ scope, pull, generation }), `#${pull} ${title}`)
    : html`#${pull} ${title} <span class="soft">(details expired)</span>`;
}

export function pullLink(repository: KnownRepository, pull: number): Html {
  return linkTo(linkToPull(repository, pull), `${qualifyName(repository)}#${pull}`);
}

export function statusBadge(status: ReviewStatus): Html {
  return html`<span class="badge ${status}">${status}</span>`;
}

export function timeText(at: number | string): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function durationOrDash(ms: number | null | undefined): string {
  return typeof ms === 'number' ? durationText(ms) : '-';
}
