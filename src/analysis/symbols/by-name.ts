// Where imports are not followed, a call reaches a definition only if its name can hardly mean another.
import { isTestPath } from '../paths.js';
import { detectFamily } from '../syntax/languages.js';
import { type Names, wordsIn } from './names.js';
import type { Call } from './outline/outline.js';
import type { SourceFile } from './outlines.js';
import type { Target } from './targets.js';

/** A name that more files hold is likely to be a library's too. */
const MOST_FILES = 25;
/** Standard libraries are full of names such as `to_string`, `IsEmpty` and `push_back`. */
const CONVENTIONAL = /^(?:to|as|into|from|try|is|has|each|push|pop|read|write|get|set|with)_?[a-z]+[?!]?$/i;

export function isDistinctive(name: string, filesThatHoldIt: number): boolean {
  const words = wordsIn(name);
  return filesThatHoldIt <= MOST_FILES && (words > 2 || (words === 2 && !CONVENTIONAL.test(name)));
}

/** `names` must cover every file of the product that holds the name, or a rival could be missed. */
export function findCallsByName({ definition, home }: Target, file: SourceFile, names: Names): Call[] {
  const { name } = definition;
  const elsewhere = names
    .findDefinitions(name)
    .filter(({ home: { path } }) => detectFamily(path) === detectFamily(home.path))
    // A test's double hides the real definition only from that test.
    .filter(({ home: { path } }) => path === file.path || !isTestPath(path))
    .map((other) => other.definition);
  // The home of a removed definition is the base's file, which `names` does not cover.
  const hasRival = [...home.definitions, ...elsewhere].some(
    (other) => other.name === name && other !== definition && other.kind !== 'signature',
  );
  return hasRival ? [] : file.calls.filter((call) => call.name === name);
}
