import { maskSecrets } from '../analysis/secrets/mask.js';
import { readFirstFile, type TextFile } from '../config/default-branch-files.js';
import { type ConfigSources, loadConfig, loadConfigFrom } from '../config/load-config.js';
import { CONFIG_PATHS } from '../config/repository.js';
import type { ResolvedConfig } from '../config/resolve-config.js';
import type { ChooseThresholds } from '../config/thresholds.js';
import { unique } from '../domain/collections.js';
import type { PolicySnapshot } from '../domain/snapshot.js';
import { pickRules } from '../domain/tracking.js';
import type { PullContext } from './context.js';

type Governed = Pick<PullContext, 'repository' | 'policy'>;

/** The settings that govern a change: those of the default branch and of the owner, under the policy. */
export function loadSettings(
  governed: Governed,
  defaultBranch: PolicySnapshot,
  chooseThresholds?: ChooseThresholds,
): Promise<ResolvedConfig> {
  return loadConfig(defaultBranch, { ...listSources(governed), chooseThresholds });
}

/** The same, read without git. A host finds a file only in its exact letter case, which `spelling` may give. */
export async function fetchSettings(governed: Governed, spelling?: string): Promise<ResolvedConfig> {
  const paths = CONFIG_PATHS.flatMap((path) =>
    path === spelling?.toLowerCase() ? unique([path, spelling]) : path,
  );
  const file = await readFirstFile(paths, (path) => governed.repository.readFile(path));
  return loadConfigFrom(mask(file), listSources(governed));
}

/** A run that failed before it had the code does not know of a gate, which it must not leave open. */
export async function ensureRules(context: PullContext): Promise<void> {
  const { store } = context;
  if ((await store.load())?.run?.deadline !== undefined) return;
  const { config } = await fetchSettings(context);
  await store.change((record) => void (record.rules = pickRules(config)));
}

function listSources({ repository, policy }: Governed): ConfigSources {
  return {
    policy,
    readOwnersFile: async () => mask(await repository.readOwnersFile?.()),
    ownersFileFix: 'Check that it exists, and that diffjury may read the repository that holds it.',
  };
}

function mask(file: TextFile | undefined): TextFile | undefined {
  return file && { ...file, text: maskSecrets(file.text) };
}
