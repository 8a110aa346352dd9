import type { Context } from 'hono';
import { html } from 'hono/html';
import { HTTPException } from 'hono/http-exception';
import { describeCause } from '../analysis/secrets/masked-errors.js';
import { type Day, listLastDays } from '../domain/days.js';
import type { Service } from '../service/context.js';
import { listKeptDays } from '../store/daily/marks.js';
import { isCounted } from '../store/daily/rebuild.js';
import { describeFull } from '../store/full.js';
import { RETENTION_DAYS } from '../store/retention.js';
import type { Html } from './layout.js';
import { notice } from './parts.js';

export const PERIODS = [7, 30, 90] as const;

/** Whole UTC days: the last few, today included, or one alone. */
export interface Period {
  /** The oldest first. */
  days: Day[];
  /** What `days` is in an address: their number, or the one day. */
  name: string;
}

export function readPeriod({ req }: Context, usual: (typeof PERIODS)[number] = PERIODS[0]): Period {
  const name = req.query('days') ?? '';
  if (/^\d{4}-\d\d-\d\d$/.test(name)) {
    if (listKeptDays().includes(name)) return { days: [name], name };
    const message = `Nothing is kept of ${name}. Reviews are listed for the last ${RETENTION_DAYS.reviewHistory} days.`;
    throw new HTTPException(404, { message });
  }
  const count = PERIODS.find((each) => String(each) === name) ?? usual;
  return { days: listLastDays(count), name: String(count) };
}

export function periodLinks({ name }: Period): Html {
  const links = PERIODS.map(
    (each) =>
      html`<a href="?days=${each}" aria-current="${String(each) === name ? 'page' : 'false'}"
        >${each} days</a
      >`,
  );
  return html`<nav class="periods" aria-label="Period">${links}</nav>`;
}

/** Brings a period's totals up to the present, and gives a notice for the page if they cannot be. */
export async function catchUp({ store, log }: Service, { days }: Period): Promise<Html> {
  if (!(await isCounted(store.redis)))
    return notice(
      'The stored reviews are still being counted, so some are missing here. Try again in a minute.',
    );
  try {
    await store.totals.refresh(days);
    return html``;
  } catch (error) {
    log.warn({ cause: describeCause(error) }, 'the daily totals could not be brought up to date');
    return notice(
      `The latest reviews could not be counted in. ${describeFull(error) ?? 'The log has the cause.'}`,
    );
  }
}
