import { diffChars } from 'diff';
import { sum, unique } from '../domain/collections.js';
import type { Snapshot } from '../domain/snapshot.js';
import { some } from '../domain/text.js';
import { type TextFile, DefaultBranchFiles } from './default-branch-files.js';
import { CONFIG_PATHS, DEFAULT_CONFIG, type RepositoryConfig, repositoryConfigSchema } from './repository.js';
import { seemsToAskForShadow } from './shadow-key.js';
import { parseYamlByKey } from './yaml-file.js';

export interface LoadedConfig {
  config: RepositoryConfig;
  notices: string[];
}

const GATE_KEYS = ['fail_on', 'fail_on_risk', 'fail_level', 'fail_at'];
const IGNORE_KEYS = ['ignore', 'ignoring', 'exclude', 'never_send', 'not_send', 'dont_send'];
/** How many letters a key may have gained or lost, and still be taken for a misspelling. */
const SLIP = 2;
const GATE_SHUT =
  'The check cannot pass until the default branch has a sound file, or a maintainer overrides it.';
const NOTHING_SENT = 'No model was sent the change, since it is not known what must be ignored.';

/** The repository's own file, or else `fallback`. A fault in it never opens a gate, or sends what is ignored. */
export async function loadConfig(
  policy: Snapshot,
  fallback?: () => Promise<TextFile | undefined>,
): Promise<LoadedConfig> {
  const files = new DefaultBranchFiles(policy);
  const [path, ...others] = (await files.find(CONFIG_PATHS)).sort().reverse();
  const [file] = path ? await files.read([path]) : [await fallback?.()];
  if (path && !file) return failClosed(files.notices.join(' '));
  const { config, notices } = file ? parseConfig(file) : { config: DEFAULT_CONFIG, notices: [] };
  const unused = others.length > 0 ? [`${some(others)} was not used, because ${path} exists too.`] : [];
  return { config, notices: [...unused, ...notices] };
}

/** A bad key costs that key alone. */
export function parseConfig({ path, text }: TextFile): LoadedConfig {
  const { value, problems, badKeys } = parseYamlByKey(text, repositoryConfigSchema);
  const shadow = value?.shadow === true || seemsToAskForShadow(text);
  if (!value)
    return failClosed(`${path} is invalid, so the defaults were used: ${problems.join('; ')}.`, shadow);
  if (problems.length === 0) return { config: value, notices: [] };

  const isGateUnknown = badKeys.some((key) => resembles(key, GATE_KEYS)) || undefined;
  const isIgnoreUnknown = badKeys.some((key) => resembles(key, IGNORE_KEYS)) || undefined;
  const notice = [
    `${path} is invalid in part, and its sound keys were used: ${unique(problems).join('; ')}.`,
    isGateUnknown && GATE_SHUT,
    isIgnoreUnknown && NOTHING_SENT,
  ];
  return {
    config: { ...value, shadow, isGateUnknown, isIgnoreUnknown },
    notices: [notice.filter(Boolean).join(' ')],
  };
}

function failClosed(cause: string, shadow = false): LoadedConfig {
  return {
    config: { ...DEFAULT_CONFIG, shadow, isGateUnknown: true, isIgnoreUnknown: true },
    notices: [`${cause} ${GATE_SHUT} ${NOTHING_SENT}`],
  };
}

/** Whether a key is one of these, misspelt or with another word beside it. */
function resembles(key: string, known: readonly string[]): boolean {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
  return known.map(letters).some((name) => {
    const changes = diffChars(name, letters(key).slice(0, 40)).filter(
      ({ added, removed }) => added || removed,
    );
    return letters(key).includes(name) || sum(changes.map(({ count }) => count)) <= SLIP;
  });
}
