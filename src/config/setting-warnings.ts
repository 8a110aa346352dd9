import type { Environment } from '../git/git.js';
import { findDotenv, readTextFile, Variables, withDotenv } from './variables.js';

const TOKEN = 'DIFFJURY_DASHBOARD_TOKEN';
const SHORTEST_TOKEN = 16;
/** A `#` after a space is meant as a comment. */
const CUT_VALUE = /^\s*(?:export\s+)?([\w.-]+)\s*=(?!\s*["'`])[^#]*(?<!\s)#/;
const OWN_NAMES = [
  'CONFIG',
  'DASHBOARD_TOKEN',
  'DATA_DIR',
  'MODEL',
  'MODEL_API',
  'OWNER_CONFIG',
  'POLL_SECONDS',
  'PROVIDER',
  'SMALL_MODEL',
  'WORKER_PORT',
].map((name) => `DIFFJURY_${name}`);

/** Settings that work, but hardly as they were meant. No warning holds a value. */
export function listSettingWarnings(
  env: Environment,
  named: string | undefined,
  byDefault: string,
): string[] {
  const path = findDotenv(named, byDefault);
  const warnings = (path ? readTextFile(path).split('\n') : []).flatMap((line, index) => {
    const name = CUT_VALUE.exec(line)?.[1]?.toUpperCase();
    return name && !env[name]
      ? `${path}, line ${index + 1}: ${name} is cut at its #, which starts a comment. Put the value in quotes.`
      : [];
  });
  warnings.push(...listUnknownNames(withDotenv({}, path)));
  const token = new Variables(withDotenv(env, path)).optional(TOKEN);
  if (!token || token.length >= SHORTEST_TOKEN) return warnings;
  const short = `${TOKEN} is short, and so can be guessed.`;
  const cut = warnings.find((warning) => warning.includes(TOKEN));
  const fix = cut ?? `Give it ${SHORTEST_TOKEN} characters or more, as from \`openssl rand -hex 24\`.`;
  return [`${short} ${fix}`, ...warnings.filter((warning) => warning !== cut)];
}

/** Only a file's names are judged, since Kubernetes puts such as `DIFFJURY_PORT` in the environment. */
function listUnknownNames(file: Environment): string[] {
  return Object.keys(file)
    .filter((name) => name.startsWith('DIFFJURY_') && !OWN_NAMES.includes(name))
    .map((name) => `${name} is no setting of diffjury's. Those are ${OWN_NAMES.join(', ')}.`);
}
