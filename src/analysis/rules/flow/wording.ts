import { getCallee, type Code, enclosing, getLabel } from '../code/code.js';
import type { Lines, Program } from '../code/program.js';
import { type Problem, quoted } from '../problem.js';
import { FAULTS } from '../tables/faults.js';
import { EXPOSURE } from '../tables/sources.js';
import type { Versions } from '../versions.js';
import { describeInput } from './compare.js';
import type { Loss } from './losses.js';
import type { Protection } from './protection-strength.js';
import type { Flow } from './trace.js';
import type { Unprotected } from './unprotected.js';
import type { Use } from './uses.js';

const TAKES_OVER = new Set(['command-injection', 'sql-injection', 'code-injection']);

export function openFlow(use: Use, flow: Flow, versions: Versions, twin?: Code): Problem {
  const { use: sink, harm, fix } = FAULTS[use.fault];
  const { head, base } = versions;
  const isRemote = flow.exposure === EXPOSURE.remote;
  const before = twin
    ? ` It replaces ${quoted(describeCode(twin, base))}, which took the value as plain data.`
    : '';
  return {
    rule: use.fault,
    severity: isRemote && TAKES_OVER.has(use.fault) ? 'critical' : 'major',
    confidence: isRemote ? 0.85 : 0.7,
    title: `${isRemote ? 'Outside input' : 'An unchecked value'} reaches ${sink}`,
    description: `${inputPhrase(flow, head)} reaches ${sink} in ${quoted(describeCode(use.code, head))}, and nothing in this file makes it safe on the way.${before} ${harm}`,
    suggestion: fix,
    at: linesOfUse(use, head),
    related: [...(twin ? [versions.inHead(twin)] : []), ...milestones(flow, head)],
  };
}

export function removedGuard(use: Use, { flow, protection }: Loss, versions: Versions): Problem {
  const { use: sink, harm, fix } = FAULTS[use.fault];
  const { head, base } = versions;
  return {
    rule: 'removed-guard',
    severity: flow.exposure === EXPOSURE.remote && TAKES_OVER.has(use.fault) ? 'critical' : 'major',
    confidence: protection.strength === 'evident' ? 0.85 : protection.strength === 'strong' ? 0.75 : 0.6,
    title: `The change removes a protection of ${sink}`,
    description: `${inputPhrase(flow, head)} still reaches ${sink} in ${quoted(describeCode(use.code, head))}, but no longer passes ${protectionPhrase(protection, base)}. ${harm}`,
    suggestion: `Restore it, unless the value is now made safe elsewhere. ${fix}`,
    at: linesOfUse(use, head),
    related: [
      ...removedLines(protection, versions),
      ...(use.pattern ? [head.describeLines(use.pattern)] : []),
      ...milestones(flow, head),
    ],
  };
}

export function unprotectedValue({ protection, use }: Unprotected, versions: Versions): Problem {
  const [fault] = protection.faults ?? [];
  const harm = fault ? FAULTS[fault].harm : 'Whatever relies on its being safe is now open to crafted input.';
  return {
    rule: 'removed-guard',
    severity: 'major',
    confidence: 0.7,
    title: 'The change removes a protection of a value that is still used',
    description: `${quoted(versions.head.readText(use))} is still used, but no longer passes ${protectionPhrase(protection, versions.base)}. ${harm}`,
    suggestion: 'Restore it, unless the value is now made safe elsewhere.',
    at: versions.head.describeLines(use),
    related: removedLines(protection, versions),
  };
}

function inputPhrase(flow: Flow, program: Program): string {
  const [origin] = flow.trail;
  const fn = origin?.kind === 'argument' ? enclosing(origin, 'function') : undefined;
  if (origin && !fn) {
    // A destructured name reads better as the path that it stands for.
    const input = quoted(origin.kind === 'member' ? program.qualified(origin) : program.readText(origin));
    return flow.exposure === EXPOSURE.remote ? `${input}, which an outsider controls,` : input;
  }
  const owner = fn && getLabel(fn) ? quoted(getLabel(fn)) : 'a function';
  const giver = flow.exposure === EXPOSURE.remote ? `a request gives ${owner}` : `${owner} is given`;
  return `${quoted(describeInput(flow))}, from what ${giver},`;
}

function protectionPhrase({ kind, key, code, site }: Protection, base: Program): string {
  const isLiteral = code.kind === 'string' || code.kind === 'regex';
  if (kind === 'sanitiser') return `through ${quoted(base.readText(site))}`;
  if (key === 'length') return `the limit ${quoted(base.readText(code))}`;
  if (kind === 'replacement') return `the replacement of ${quoted(base.readText(code))}`;
  return isLiteral
    ? `the check for ${quoted(JSON.stringify(key).slice(1, -1))}`
    : `the check ${quoted(base.readText(code))}`;
}

function describeCode(code: Code, program: Program): string {
  const [first = code] = code.parts;
  return program.readText(code.kind === 'call' || code.kind === 'assign' ? first : code);
}

/** A call's callbacks are no part of the fault. */
export function linesOfUse({ code, values }: Use, program: Program): Lines {
  return program.describeLines({
    start: code.start,
    end: code.kind === 'call' ? (values[0] ?? code).end : code.end,
  });
}

function removedLines({ site, code }: Protection, versions: Versions): Lines[] {
  return [site, code].filter((part) => versions.isEdited('base', part)).map((part) => versions.inHead(part));
}

/** Where the data enters, and where it is spliced into a text. */
function milestones({ trail }: Flow, program: Program): Lines[] {
  const isSpliced = ({ parent }: Code): boolean =>
    parent?.kind === 'text' ||
    (parent?.kind === 'call' && /^(?:push|join|format|concat)$/.test(getCallee(parent)));
  return trail
    .filter((code, index) => index === 0 || isSpliced(code))
    .map(({ start }) => program.describeLines({ start, end: start }));
}
