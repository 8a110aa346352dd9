import { isTestPath } from '../paths.js';
import { findTaggedLanguage } from '../syntax/languages.js';
import { findCalls } from './calls.js';
import { Modules } from './modules.js';
import { Names } from './names.js';
import type { Neighbourhood } from './neighbourhood.js';

import { type ChangedTarget, definitionAt, type Target } from './targets.js';

const MOST_WAYS_IN = 30;

/** Only code that runs can lack a test, and what a language calls by itself has no call to be found. */
export function needsTest({ change, path, definition: { kind, name } }: ChangedTarget): boolean {
  // Matching by name misses too many calls for their absence to mean anything.
  if (findTaggedLanguage(path)) return false;
  return change !== 'removed' && kind === 'function' && !/^(?:__\w+__|main|init|toString)$/.test(name);
}

/** The target, and the definitions of its file that call it, directly or not. A test may call any of them. */
export function waysInto({ home, definition }: Target): Target[] {
  const names = new Names([home], new Modules());
  const found = new Set([definition]);
  for (const reached of found) {
    for (const { line } of findCalls({ home, definition: reached }, home, names)) {
      if (found.size < MOST_WAYS_IN) found.add(definitionAt(home, line) ?? reached);
    }
  }
  return [...found].map((way) => ({ home, definition: way }));
}

/** A test that names the definition, and was not read, is given the benefit of the doubt. */
export function isTested(target: Target, around: Neighbourhood): boolean {
  return around
    .findCandidates(target)
    .filter(isTestPath)
    .some((path) => around.findCalls(target, path)?.length !== 0);
}
