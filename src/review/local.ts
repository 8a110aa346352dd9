import { loadConfig } from '../config/load-config.js';
import type { ResolvedConfig } from '../config/resolve-config.js';
import type { ChooseThresholds } from '../config/thresholds.js';
import type { Intent } from '../domain/change.js';
import type { Comparison, PolicySnapshot } from '../domain/snapshot.js';
import type { Engine } from './engine.js';
import type { Assignment } from './workspace.js';

type Governance = Pick<Engine, 'policy' | 'ownersFile'>;

/** The assignment for a change that is on no host: its author is trusted, and nothing has been learned. */
export async function localAssignment(
  change: { comparison: Comparison; intent: Intent },
  engine: Governance,
  chooseThresholds?: ChooseThresholds,
): Promise<Assignment> {
  const { config, notices } = await loadLocalConfig(change.comparison.policy, engine, chooseThresholds);
  return { config, notices, repository: undefined, intent: change.intent, lessons: [], outsider: false };
}

export function loadLocalConfig(
  defaultBranch: PolicySnapshot,
  { policy, ownersFile }: Governance,
  chooseThresholds?: ChooseThresholds,
): Promise<ResolvedConfig> {
  return loadConfig(defaultBranch, {
    policy,
    chooseThresholds,
    readOwnersFile: () => Promise.resolve(ownersFile),
    ownersFileFix: 'On this machine, set DIFFJURY_OWNER_CONFIG to the path of a copy.',
  });
}
