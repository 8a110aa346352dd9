import { getCallee, getLabel, findOwner } from '../code/code.js';
import { byContent } from '../flow/protection-strength.js';
import { type Problem, quoted } from '../problem.js';
import { HARMLESS, PROBES, SCREENS } from '../tables/probes.js';
import { REFUSED } from '../tables/protections.js';
import type { Versions } from '../versions.js';
import { findApplications, type Pattern, UNKNOWN_PART } from './patterns.js';

/** A pattern that now lets an attack through. `isWhole` says that it described the whole of a value. */
export function loosened(
  was: Pattern,
  is: Pattern,
  isWhole: boolean,
  { head }: Versions,
): Problem | undefined {
  // What a part that is filled in at run time matches cannot be tried.
  if (`${was.source}${is.source}`.includes(UNKNOWN_PART)) return undefined;
  const applications = findApplications(is, head);
  const [before, after] = [matchedBy(was, PROBES), matchedBy(is, PROBES)];
  const gained = after.filter((probe) => !before.includes(probe));
  const lost = before.filter((probe) => !after.includes(probe));
  const isAllowList =
    isWhole &&
    lost.length === 0 &&
    before.every((probe) => /^\w+$/.test(probe)) &&
    applications.some(({ call }) => /^(?:test|fullmatch)$/.test(getCallee(call)));
  const [probe] = isAllowList
    ? gained.filter((one) => /\W/.test(one))
    : gained.length === 0 && looksForAttacks(was)
      ? lost
      : [];
  if (probe === undefined) return undefined;
  return {
    rule: 'removed-guard',
    severity: 'major',
    confidence: 0.65,
    title: 'A regular expression now lets dangerous text through',
    description: `${quoted(is.source)} ${isAllowList ? 'accepts' : 'misses'} ${quoted(JSON.stringify(probe))}, which ${quoted(was.source)} ${isAllowList ? 'refused' : 'caught'}.`,
    suggestion: 'Restore the stricter pattern, unless the value is now made safe elsewhere.',
    at: head.describeLines(is.code),
    related: applications.map(({ subject }) => head.describeLines(subject)),
  };
}

function looksForAttacks(pattern: Pattern): boolean {
  const { code, source } = pattern;
  return (
    matchedBy(pattern, HARMLESS).length === 0 &&
    (SCREENS.test(`${getLabel(code)} ${findOwner(code)}`) ||
      /<script/i.test(source) ||
      byContent(REFUSED, { ...code, kind: 'string', name: source }).some(
        ({ strength }) => strength === 'evident',
      ))
  );
}

function matchedBy({ source, flags }: Pattern, texts: readonly string[]): string[] {
  const expression = new RegExp(source, flags);
  return texts.filter((text) => text.search(expression) >= 0);
}
