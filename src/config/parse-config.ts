import { diffChars } from 'diff';
import { sum, unique } from '../domain/collections.js';
import type { TextFile } from './default-branch-files.js';
import { buildConfigSchema, DEFAULT_CONFIG, type RepositoryConfig } from './repository.js';
import { parseYamlByKey } from './yaml-file.js';

/** What one file says, with the defaults for the rest. */
export interface ParsedConfig {
  path: string;
  config: RepositoryConfig;
  /** The keys that it sets. */
  keys: string[];
  notices: string[];
}

const GATE_KEYS = ['fail_on', 'fail_on_risk', 'fail_level', 'fail_at', 'extends'];
const IGNORE_KEYS = ['ignore', 'ignoring', 'exclude', 'never_send', 'not_send', 'dont_send', 'extends'];
/** The key at the start of a line, perhaps with a word after it, and with any value but a no. */
const SHADOW_KEY = /^\uFEFF?["']?shadow[\w -]{0,10}["']?[:=](?![\s"']*(?:false|no|off)\b)/im;
/** What a file in UTF-16 has between its letters, when it is read as UTF-8. */
const OF_UTF_16 = /[\p{Cc}\uFFFD](?<!\s)/gu;
/** How many letters a key may have gained or lost, and still be taken for a misspelling. */
const SLIP = 2;
const GATE_SHUT =
  'The check cannot pass until the default branch has a sound file, or a maintainer overrides it.';
const NOTHING_SENT = 'No model was sent the change, since it is not known what must be ignored.';

/** A bad key costs that key alone. A fault never opens a gate, or sends what is ignored. */
export function parseConfig(
  { path, text }: TextFile,
  inheritedReviewers: readonly string[] = [],
): ParsedConfig {
  const { value, keys = [], problems, badKeys } = parseYamlByKey(text, buildConfigSchema(inheritedReviewers));
  if (!value) {
    const cause = `${path} is invalid, so the defaults were used: ${problems.join('; ')}.`;
    return keepShadow(failClosed(path, cause), text);
  }
  if (problems.length === 0) return { path, config: value, keys, notices: [] };

  const isGateUnknown = badKeys.some((key) => resembles(key, GATE_KEYS)) || undefined;
  const isIgnoreUnknown =
    badKeys.some((key) => key !== 'ignore_authors' && resembles(key, IGNORE_KEYS)) || undefined;
  const notice = [
    `${path} is invalid in part, and its sound keys were used: ${unique(problems).join('; ')}.`,
    isGateUnknown && GATE_SHUT,
    isIgnoreUnknown && NOTHING_SENT,
  ];
  const config = { ...value, isGateUnknown, isIgnoreUnknown };
  return keepShadow({ path, keys, config, notices: [notice.filter(Boolean).join(' ')] }, text);
}

/** A fault in a file must not be what makes a silent trial speak up. */
function keepShadow(parsed: ParsedConfig, text: string): ParsedConfig {
  if (!SHADOW_KEY.test(text.replace(OF_UTF_16, ''))) return parsed;
  return { ...parsed, keys: unique([...parsed.keys, 'shadow']), config: { ...parsed.config, shadow: true } };
}

/** Stands for a file that cannot be read at all. */
export function failClosed(path: string, cause: string): ParsedConfig {
  return {
    path,
    keys: [],
    config: { ...DEFAULT_CONFIG, isGateUnknown: true, isIgnoreUnknown: true },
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
