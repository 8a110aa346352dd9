import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { KnownRepository } from '../store/repositories.js';
import type { Store } from '../store/store.js';

export async function readField({ req }: Context, name: string): Promise<string> {
  const value = (await req.parseBody())[name];
  return typeof value === 'string' ? value.trim() : '';
}

export async function requireRepository(store: Store, scope: string | undefined): Promise<KnownRepository> {
  const repository = await store.repositories.get(scope ?? '');
  if (!repository) throw new HTTPException(404, { message: 'Nothing is stored for this repository.' });
  return repository;
}
