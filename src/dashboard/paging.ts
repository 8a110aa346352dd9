import type { Context } from 'hono';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import type { Html } from './layout.js';
import { linkTo } from './parts.js';
import { type Query, withQuery } from './paths.js';

export const PAGE_SIZE = 50;

/** For a list of known length. `name` tells it from the page's other lists in an address. */
export function readPage(c: Context, total: number, name = 'page'): { skip: number; links: Html } {
  const last = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const number = Math.min(Math.max(1, parseInt(c.req.query(name) ?? '') || 1), last);
  const skip = (number - 1) * PAGE_SIZE;
  if (last === 1) return { skip, links: html`` };
  const links = html`<p class="pages">
    <span class="soft">${skip + 1} to ${Math.min(skip + PAGE_SIZE, total)} of ${total}</span>
    ${number > 1 ? linkHere(c, { [name]: number - 1 }, 'Previous page') : ''}
    ${number < last ? linkHere(c, { [name]: number + 1 }, 'Next page') : ''}
  </p>`;
  return { skip, links };
}

export function takePage<Item>(
  c: Context,
  items: readonly Item[],
  name?: string,
): { shown: Item[]; links: Html } {
  const { skip, links } = readPage(c, items.length, name);
  return { shown: items.slice(skip, skip + PAGE_SIZE), links };
}

/** For a list that grows at its top, where counting from there would repeat rows. */
export function readBefore({ req }: Context): string | undefined {
  const before = req.query('before') || undefined;
  if (before === undefined || /^\d{13}(?:_|$)/.test(before)) return before;
  throw new HTTPException(400, { message: 'This address is damaged: `before` names no place in the list.' });
}

export function olderLinks(c: Context, next: string | undefined, things: string): Html {
  return html`<p class="pages">
    ${c.req.query('before') ? linkHere(c, { before: undefined }, `Newest ${things}`) : ''}
    ${next ? linkHere(c, { before: next }, `Older ${things}`) : ''}
  </p>`;
}

export function linkHere({ req }: Context, changes: Query, text: string): Html {
  return linkTo(withQuery(req.path, { ...req.query(), ...changes }), text);
}
