import { maskSecrets } from '../analysis/secrets/mask.js';
import { type LoadedConfig, loadConfig, parseConfig } from '../config/load-config.js';
import type { TextFile } from '../config/default-branch-files.js';
import { CONFIG_PATHS, OWNER_CONFIG_PATHS } from '../config/repository.js';
import type { Snapshot } from '../domain/snapshot.js';
import { pickRules } from '../domain/tracking.js';
import type { PullContext } from './context.js';
import type { HostRepository } from './ports/host.js';

/** The settings that govern a change: those of the repository's default branch, or else its owner's. */
export function loadSettings(repository: HostRepository, defaultBranch: Snapshot): Promise<LoadedConfig> {
  return loadConfig(defaultBranch, () => readOwnersConfig(repository));
}

/** A run that failed before it had the code does not know of a gate, which it must not leave open. */
export async function ensureRules({ repository, store }: PullContext): Promise<void> {
  if ((await store.load())?.run?.deadline !== undefined) return;
  const file =
    (await readFirst(CONFIG_PATHS, (path) => repository.readFile(path))) ??
    (await readOwnersConfig(repository));
  if (file) await store.change((record) => void (record.rules = pickRules(parseConfig(file).config)));
}

function readOwnersConfig(repository: HostRepository): Promise<TextFile | undefined> {
  return readFirst(OWNER_CONFIG_PATHS, async (path) => repository.readOwnersFile?.(path));
}

async function readFirst(
  paths: readonly string[],
  read: (path: string) => Promise<TextFile | undefined>,
): Promise<TextFile | undefined> {
  for (const path of paths) {
    const file = await read(path);
    if (file) return { ...file, text: maskSecrets(file.text) };
  }
  return undefined;
}
