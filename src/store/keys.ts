import type { Day } from '../domain/days.js';
import type { Installation, InstalledRepository } from '../domain/repository.js';

/** Every key starts with this, so that a Redis can be shared. */
export const PREFIX = 'diffjury:';

/** Names one installation's copy of a repository, as `<installation>-<repository id>`. */
export type Scope = string;

export interface PullKey {
  scope: Scope;
  pull: number;
}

/** One review of a pull request. Each push or request takes the next generation. */
export interface ReviewKey extends PullKey {
  generation: number;
}

const DERIVED = `${PREFIX}derived:`;

export const KEYS = {
  format: `${PREFIX}format`,
  repositories: `${PREFIX}repositories`,
  /** Pull requests by when their reactions are next read. */
  polls: `${PREFIX}polls`,
  /** Pull requests with work outstanding, by when that is next looked into. */
  unsettled: `${PREFIX}unsettled`,
  queueDepth: `${PREFIX}queue-depth`,
  queues: `${PREFIX}queue`,
  /** How far an import has come. Its staged keys start with this too. */
  import: `${PREFIX}import`,
  /** What starts with this is made from the rest by `Store.rebuildTotals`, and is not exported. */
  derived: DERIVED,
  /** Open pull requests whose last review is incomplete, by when it finished. */
  incomplete: `${DERIVED}incomplete`,
  /** Whether the totals have been made from all that is stored. */
  counted: `${DERIVED}counted`,
  /** Set while they are being made. */
  counting: `${DERIVED}counting`,
  inDay: (day: Day, name: string): string => `${DERIVED}day:${day}:${name}`,
  index: (scope: Scope, name: string): string => `${DERIVED}index:${scope}:${name}`,
  delivery: (guid: string): string => `${PREFIX}delivery:${guid}`,
  lease: (name: string): string => `${PREFIX}lease:${name}`,
  session: (name: string): string => `${PREFIX}session:${name}`,
  inRepository: (scope: Scope, name: string): string => `${PREFIX}repo:${scope}:${name}`,
  inInstallation: (installation: Installation, name: string): string =>
    `${PREFIX}installation:${installation}:${name}`,
} as const;

export function toScope({ installation, id }: Pick<InstalledRepository, 'installation' | 'id'>): Scope {
  return `${installation}-${id}`;
}

export function readInstallation(scope: Scope): Installation {
  return parseInstallation(scope.split('-')[0] ?? '');
}

export function parseInstallation(text: string): Installation {
  return /^\d+$/.test(text) ? Number(text) : text;
}

/** It has no colon, which BullMQ does not take in an id. */
export function pullId({ scope, pull }: PullKey): string {
  return `${scope}_${pull}`;
}

export function parsePullId(id: string): PullKey {
  const [scope = '', pull] = id.split('_');
  return { scope, pull: Number(pull) };
}

export function reviewId(key: ReviewKey): string {
  return `${pullId(key)}_${key.generation}`;
}
