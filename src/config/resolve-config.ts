import { isDeepStrictEqual } from 'node:util';
import { applyPolicy, describeOverruled } from './apply-policy.js';
import type { ParsedConfig } from './parse-config.js';
import type { Policy } from './policy.js';
import { CONFIG_KEYS, DEFAULT_CONFIG, type FileSettings, type RepositoryConfig } from './repository.js';
import type { ChooseThresholds } from './thresholds.js';

type Key = keyof RepositoryConfig;

export interface ResolvedConfig {
  config: RepositoryConfig;
  /** Where each value came from: files by their paths, `caller` or `policy`. A default has no entry. */
  origins: Partial<Record<Key, string[]>>;
  notices: string[];
}

/**
 * The settings that hold: the defaults, then each file in turn, then the caller's gate, and last the policy.
 * What reads them need not know which of these spoke.
 */
export function resolveConfig(
  files: readonly ParsedConfig[],
  { policy, chooseThresholds }: { policy: Policy; chooseThresholds?: ChooseThresholds },
): ResolvedConfig {
  const config = { ...DEFAULT_CONFIG };
  const origins: ResolvedConfig['origins'] = {};
  const set = (key: Key, value: unknown, origin: string, isJoined = false): void => {
    Object.assign(config, { [key]: value });
    origins[key] = [...((isJoined && origins[key]) || []), origin];
  };

  for (const file of files) {
    for (const key of CONFIG_KEYS.filter((each) => file.keys.includes(each))) {
      const joined = join(key, config, file.config);
      set(key, joined ?? file.config[key], file.path, joined !== undefined);
    }
    if (file.config.isGateUnknown) config.isGateUnknown = true;
    if (file.config.isIgnoreUnknown) config.isIgnoreUnknown = true;
  }

  const chosen = chooseThresholds?.(config) ?? {};
  for (const key of ['fail_on', 'fail_on_risk'] as const)
    if (chosen[key] !== undefined) set(key, chosen[key], 'caller');
  // A gate that the caller chose is known, whatever the files say.
  if (chosen.fail_on) config.isGateUnknown = undefined;

  const overruled: Key[] = [];
  const governed = applyPolicy(config, policy);
  for (const key of Object.keys(governed) as Key[]) {
    if (isDeepStrictEqual(governed[key], config[key])) continue;
    const isJoined = key === 'never_send' || (key === 'ignore' && !governed.floor);
    if (origins[key] && !isJoined) overruled.push(key);
    set(key, governed[key], 'policy', isJoined);
  }
  const notices = [...files.flatMap((file) => file.notices), ...describeOverruled(overruled, governed)];
  return { config, origins, notices };
}

/** A later file's value replaces an earlier one's, except for these keys. */
function join(key: Key, earlier: FileSettings, later: FileSettings): unknown {
  if (key === 'reviewers' || key === 'rules') return { ...earlier[key], ...later[key] };
  return key === 'never_send' ? [...earlier[key], ...later[key]] : undefined;
}
