import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { KnownRepository } from '../store/repositories.js';
import { DAY_SECONDS } from '../store/retention.js';
import type { Store } from '../store/store.js';

export const PERIODS = [7, 30, 90] as const;
export const DAY_MS = DAY_SECONDS * 1000;

/** Whole UTC days, the last of which is today. */
export interface Period {
  days: number;
  since: number;
}

export function readPeriod({ req }: Context): Period {
  const days = PERIODS.find((each) => String(each) === req.query('days')) ?? PERIODS[0];
  return { days, since: (Math.floor(Date.now() / DAY_MS) - days + 1) * DAY_MS };
}

export async function readField({ req }: Context, name: string): Promise<string> {
  const value = (await req.parseBody())[name];
  return typeof value === 'string' ? value.trim() : '';
}

export async function requireRepository(store: Store, scope: string | undefined): Promise<KnownRepository> {
  const repository = await store.repositories.get(scope ?? '');
  if (!repository) throw new HTTPException(404, { message: 'Nothing is stored for this repository.' });
  return repository;
}
