import type { Edit } from '../../domain/change.js';
import type { Side } from '../../domain/finding.js';
import { squeeze } from '../../domain/text.js';
import { getArguments, getCallee, type Code, getLabel, findOwner } from './code/code.js';
import type { Lines, Program } from './code/program.js';
import { byContent, byName } from './flow/protection-strength.js';
import { type Problem, quoted } from './problem.js';
import { FAULTS } from './tables/faults.js';
import { ASSERTIONS, CHECKS, REFUSED, SANITISERS } from './tables/protections.js';
import {
  DEFENCE_COMMENT,
  ENTITIES,
  RAW_OUTPUT,
  SAFETY_HEADERS,
  SAFETY_MIDDLEWARE,
  SAFETY_OPTIONS,
} from './tables/settings.js';
import { introduced, surplus, type Versions } from './versions.js';

const COMMENT = /(?:^\s*\*|(?:^|\s)(?:\/\/|\/\*+|#))\s*(.*)$/;

/** Protections that belong to no one value: options, middleware, headers, and code that calls itself one. */
export function removedDefences(versions: Versions): Problem[] {
  return [
    ...switchedOff(versions),
    ...uninstalled(versions),
    ...rawOutput(versions),
    ...shorterEscapes(versions),
    ...commentedDefences(versions),
  ];
}

/** A file that named a dangerous value, and now neither names it nor calls anything new that might. */
export function forgottenRefusals(versions: Versions): Problem[] {
  const { base, head } = versions;
  const known = new Set(base.all('call').map(getCallee));
  if (head.all('call').some((call) => !known.has(getCallee(call)))) return [];
  const owners = new Set(['', ...head.all('function').map(getLabel)]);
  return base
    .all('string', 'regex')
    .filter((code) => versions.isEdited('base', code) && owners.has(findOwner(code)))
    .flatMap((code) => {
      const refused = byContent(REFUSED, code).find(
        ({ key, strength }) => strength === 'evident' && /^\w+$/.test(key) && !head.text.includes(key),
      );
      const [fault] = refused?.faults ?? [];
      if (!refused || !fault) return [];
      const { first } = versions.inHead(code);
      return problemAt(
        { first, last: first },
        0.65,
        `This file no longer looks out for ${quoted(refused.key)}. ${FAULTS[fault].harm}`,
      );
    })
    .slice(0, 1);
}

function problemAt(at: Lines, confidence: number, description: string): Problem {
  return {
    rule: 'removed-guard',
    severity: 'major',
    confidence,
    title: 'The change removes a defence',
    description,
    suggestion: 'Restore it, unless something else now gives the same protection.',
    at,
  };
}

function switchedOff(versions: Versions): Problem[] {
  const options = (program: Program, isSafe: boolean): Code[] =>
    program.all('pair').filter(({ name, parts: [value] }) => {
      const row = value?.kind === 'constant' && SAFETY_OPTIONS.find((option) => option.name.test(name));
      return row && row.safe.test(value.name) === isSafe;
    });
  const lost = surplus(options(versions.base, true), options(versions.head, true), ({ name }) => name);
  return options(versions.head, false)
    .filter((is) => versions.replacedBy(is, lost).some(({ name }) => name === is.name))
    .map((is) =>
      problemAt(
        versions.head.describeLines(is),
        0.75,
        `${quoted(versions.head.readText(is))} switches off a protection that was on.`,
      ),
    );
}

function rawOutput(versions: Versions): Problem[] {
  const { head } = versions;
  return introduced(versions, (program) => program.all('string').filter(({ name }) => RAW_OUTPUT.test(name)))
    .filter((code) => versions.isRewrite(code))
    .map((code) =>
      problemAt(
        head.describeLines(code),
        0.65,
        `This template now writes a value as markup. ${FAULTS.xss.harm}`,
      ),
    );
}

function shorterEscapes(versions: Versions): Problem[] {
  const rows = (program: Program): Code[] =>
    program.all('pair').filter(({ parts: [value] }) => ENTITIES.test(value?.name ?? ''));
  const [before, after] = [rows(versions.base), rows(versions.head)];
  const [lost] =
    after.length > 0 && after.length < before.length ? surplus(before, after, ({ name }) => name) : [];
  return lost
    ? [
        problemAt(
          versions.inHead(lost),
          0.7,
          `The table of escapes no longer has ${quoted(lost.name)}. ${FAULTS.xss.harm}`,
        ),
      ]
    : [];
}

function uninstalled(versions: Versions): Problem[] {
  const installed = (program: Program): Code[] =>
    program.all('call').filter((call) => {
      const [first] = getArguments(call);
      if (first?.kind === 'string')
        return SAFETY_HEADERS.test(first.name) && /^(?:set|header)/.test(getCallee(call));
      const middleware = first?.kind === 'call' ? first.parts[0] : first;
      return getCallee(call) === 'use' && SAFETY_MIDDLEWARE.test(program.qualified(middleware));
    });
  const [before, after] = [installed(versions.base), installed(versions.head)];
  // A file that sends or serves nothing any more has nothing to protect.
  const isStillUsed = (call: Code): boolean =>
    versions.head.all('call').some((one) => getCallee(one) === getCallee(call));
  return (after.length < before.length ? before : [])
    .filter((call) => versions.isEdited('base', call) && isStillUsed(call))
    .filter((call) => !after.some((kept) => versions.isSameText(call, kept)))
    .map((call) =>
      problemAt(
        versions.inHead(call),
        0.65,
        `${quoted(versions.base.readText(call))} is gone, and this file puts nothing in its place.`,
      ),
    );
}

/** Code that went together with the comment that names the attack which it stops. */
function commentedDefences(versions: Versions): Problem[] {
  const lines = { base: versions.base.text.split('\n'), head: versions.head.text.split('\n') };
  const linesIn = (edit: Edit, side: Side): string[] =>
    lines[side].slice(edit[side].offset, edit[side].offset + edit[side].count);
  const warningsIn = (rows: string[]): string[] =>
    rows
      .map((row) => COMMENT.exec(row)?.[1] ?? '')
      .filter((text) => DEFENCE_COMMENT.test(text) && !/TODO|FIXME/.test(text));
  const edited = (side: Side): string[] => versions.edits.flatMap((edit) => linesIn(edit, side));
  if (warningsIn(edited('head')).length >= warningsIn(edited('base')).length || gainsProtection(versions))
    return [];

  const stripComment = (row: string): string => squeeze(row.replace(COMMENT, ''));
  const moved = new Set(['', ...edited('head').map(stripComment)]);
  return versions.edits.flatMap((edit) => {
    const [warning] = warningsIn(linesIn(edit, 'base'));
    if (!warning || linesIn(edit, 'base').every((row) => moved.has(stripComment(row)))) return [];
    const first = edit.head.offset + 1;
    const at = { first, last: first + Math.min(5, Math.max(0, edit.head.count - 1)) };
    return problemAt(
      at,
      0.6,
      `Code was removed or rewritten here, together with the comment that explained it: ${quoted(warning)}.`,
    );
  });
}

function gainsProtection({ base, head }: Versions): boolean {
  const known = new Set(base.all('call').map(getCallee));
  return head
    .all('call')
    .map(getCallee)
    .some(
      (name) =>
        !known.has(name) &&
        (ASSERTIONS.test(name) ||
          byName([...SANITISERS, ...CHECKS], name).some(
            ({ strength }) => strength === 'strong' || strength === 'evident',
          )),
    );
}
