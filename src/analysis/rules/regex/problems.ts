import { RegExpParser } from '@eslint-community/regexpp';
import type { ParsedLiteral } from 'scslre';
import type { Side } from '../../../domain/finding.js';
import { getCallee, type Code, getLabel, findOwner } from '../code/code.js';
import { byContent } from '../flow/protection-strength.js';
import { Tracer } from '../flow/trace.js';
import { type Problem, quoted } from '../problem.js';
import { REFUSED, REPLACED } from '../tables/protections.js';
import { EXPOSURE } from '../tables/sources.js';
import { pairUp, surplus, type Versions } from '../versions.js';
import { isAnchored, withoutAnchors } from './anchors.js';
import type { Backtracking } from './backtracking.js';
import { loosened } from './loosened.js';
import { findApplications, type Pattern, patternsIn, listPieces } from './patterns.js';

/** Regular expressions that the change made slow, or let match in the middle of a text. */
export async function regexProblems(versions: Versions): Promise<Problem[]> {
  const [before, after] = [patternsIn(versions.base), patternsIn(versions.head)];
  const toKey = ({ source, flags }: Pattern): string => `${flags}/${source}`;
  const known = new Set(before.map(toKey));
  const added = after.filter((pattern) => !known.has(toKey(pattern)));
  if (added.length === 0) return [];
  const predecessors = pairUp(surplus(before, after, toKey), added, [
    (was, is) => getLabel(is.code) !== '' && getLabel(was.code) === getLabel(is.code),
    (was, is) => withoutAnchors(was.source) === withoutAnchors(is.source),
    (was, is) => versions.replacedBy(is.code, [was.code]).length > 0,
    (was, is) =>
      versions.isNear(was.code, is.code) ||
      (findOwner(is.code) !== '' && findOwner(was.code) === findOwner(is.code)),
  ]);

  // The automata take longer to load than most files take to analyse.
  const { analyzeBacktracking } = await import('./backtracking.js');
  return added.flatMap((pattern) => {
    const former = predecessors.get(pattern);
    const [was, is] = [former && parse(former), parse(pattern)];
    if (!is) return [];
    const slow = slowPattern(pattern, was && analyzeBacktracking(was), analyzeBacktracking(is), versions);
    const lax =
      former &&
      was &&
      (lostAnchor(former, was, pattern, is, versions) ?? loosened(former, pattern, isWhole(was), versions));
    return [slow ?? [], lax ?? []].flat();
  });
}

function isWhole({ pattern }: ParsedLiteral): boolean {
  return isAnchored(pattern, 'start') && isAnchored(pattern, 'end');
}

/** A pattern that does not parse is the linters' to report. */
function parse({ source, flags }: Pattern): ParsedLiteral | undefined {
  const parser = new RegExpParser();
  try {
    const parsed = parser.parseFlags(flags);
    return { pattern: parser.parsePattern(source, 0, source.length, parsed), flags: parsed };
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function slowPattern(
  pattern: Pattern,
  was: Backtracking | undefined,
  is: Backtracking,
  versions: Versions,
): Problem | undefined {
  // The worst kind of growth that differs decides, so that trading it for a milder one is no fault.
  const growth = (['exponential', 'polynomial', 'rescanning', 'overlapping'] as const).find(
    (kind) => is[kind].length !== (was?.[kind].length ?? 0),
  );
  if (!growth || is[growth].length < (was?.[growth].length ?? 0)) return undefined;
  const { head } = versions;
  const applications = findApplications(pattern, head);
  const flows = new Tracer(head)
    .flowsInto(
      applications.map(({ subject }) => subject),
      'redos',
    )
    .filter(({ protections }) => protections.every(({ key }) => key !== 'length'));
  const exposure = Math.max(EXPOSURE.unknown, ...flows.map((flow) => flow.exposure));
  // Quadratic patterns are everywhere. A new one matters where it meets outside input, or replaces linear code.
  const replacesCode = [pattern.code, ...applications.map(({ call }) => call)].some((code) =>
    displaces(code, versions),
  );
  const isGiven = exposure > EXPOSURE.unknown || flows.some(({ trail }) => trail[0]?.kind === 'argument');
  const protects = byContent([...REPLACED, ...REFUSED], pattern.code).some(
    ({ strength }) => strength !== 'partial',
  );
  const matters =
    (exposure === EXPOSURE.remote && !protects) || (replacesCode && (growth === 'polynomial' || isGiven));
  if (growth !== 'exponential' && !was && !matters) return undefined;

  const part = is[growth].find((one) => !was?.[growth].includes(one)) ?? pattern.source;
  const [subject] = applications.map((one) => quoted(head.readText(one.subject)));
  return {
    rule: 'redos',
    severity: growth === 'exponential' || exposure === EXPOSURE.remote ? 'major' : 'minor',
    confidence: growth === 'exponential' ? 0.85 : 0.7,
    title: `A regular expression can take ${growth === 'exponential' ? 'exponential' : 'quadratic'} time`,
    description: `In ${quoted(pattern.source)}, ${quoted(part)} ${CAUSES[growth]}. A crafted ${subject ? `value of ${subject}` : 'text'} that almost matches keeps the process busy.`,
    suggestion: FIXES[growth],
    at: head.describeLines(pattern.code),
    related: [
      ...listPieces(pattern.code, head).filter((piece) => versions.isEdited('head', piece)),
      ...applications.map((one) => one.subject),
    ].map((code) => head.describeLines(code)),
  };
}

/** It took the place of a call or a loop, and was not just added to a line. */
function displaces(code: Code, versions: Versions): boolean {
  const edited = (side: Side): Code[] =>
    versions[side].all('call', 'loop').filter((one) => versions.isEdited(side, one));
  const gone = surplus(edited('base'), edited('head'), (one) =>
    one.kind === 'loop' ? one.kind : getCallee(one),
  );
  return versions.isRewrite(code) && gone.some((one) => versions.isNear(one, code));
}

const CAUSES: Record<keyof Backtracking, string> = {
  exponential: 'can match the same text in many ways, and their number multiplies with each repetition',
  polynomial: 'can share out one run of characters in many ways, and each is tried',
  rescanning: 'reads a long run of characters again from each of its positions',
  overlapping:
    'also matches what comes before it, so a text that repeats that part is read again for each repeat',
};

const FIXES: Record<keyof Backtracking, string> = {
  exponential: 'Rewrite the repetition so that each character can be matched in only one way.',
  polynomial:
    'Make the two repetitions match different characters, bound one of them, or limit the length of the text.',
  rescanning: 'Anchor the pattern, bound the repetition, or limit the length of the text.',
  overlapping:
    'Keep the repetition from matching the part before it, bound it, or limit the length of the text.',
};

function lostAnchor(
  former: Pattern,
  was: ParsedLiteral,
  pattern: Pattern,
  is: ParsedLiteral,
  { head }: Versions,
): Problem | undefined {
  const ends = (['start', 'end'] as const).filter(
    (end) => isAnchored(was.pattern, end) && !isAnchored(is.pattern, end),
  );
  if (ends.length === 0 || withoutAnchors(former.source) !== withoutAnchors(pattern.source)) return undefined;
  const applications = findApplications(pattern, head);
  // A pattern that rewrites or cuts a text lets nothing through.
  if (is.flags.global || applications.some(({ call }) => /^(?:replace|split|sub|find)/.test(getCallee(call))))
    return undefined;
  const [subject = 'a text'] = applications.map((one) => quoted(head.readText(one.subject)));
  return {
    rule: 'regex-anchor',
    severity: 'major',
    confidence: 0.7,
    title: 'A regular expression lost an anchor',
    description: `${quoted(pattern.source)} is no longer tied to the ${ends.join(' and the ')} of ${subject}, as ${quoted(former.source)} was. A value now passes with anything ${ends.map((end) => (end === 'start' ? 'before' : 'after')).join(' or ')} the part that matches.`,
    suggestion: 'Anchor the whole pattern again, with a group around its alternatives: `^(?:…)$`.',
    at: head.describeLines(pattern.code),
    related: applications.slice(0, 3).map(({ subject: code }) => head.describeLines(code)),
  };
}
