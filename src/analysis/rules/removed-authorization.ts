import { getArguments, getCallee, type Code, contains, enclosing, getLabel, within } from './code/code.js';
import type { Program } from './code/program.js';
import { type Problem, quoted } from './problem.js';
import { AUTHORIZATION, ROUTE_METHODS } from './tables/settings.js';
import { surplus, type Versions } from './versions.js';

/** A decision on who may go on, and the route or function that it stands before. */
interface Gate {
  check: Code;
  name: string;
}

/** Routes and functions that are still there, and no longer ask who is calling. */
export function removedAuthorization(versions: Versions): Problem[] {
  const { base, head } = versions;
  const [before, after] = [gatesIn(base), gatesIn(head)];
  // With as many checks as before, they were moved or renamed; a new one elsewhere may cover everything.
  if (after.length >= before.length || surplus(after, before, ({ name }) => name).length > 0) return [];
  const guarded = head.all('call', 'function');
  return surplus(before, after, ({ name }) => name).flatMap(({ check, name }): Problem[] => {
    const subject = name ? guarded.find((code) => describeCode(code) === name) : undefined;
    const isKept = after.some((gate) => gate.name === name && gate.check.name === check.name);
    if (!subject || isKept || !versions.isEdited('base', check) || AUTHORIZATION.test(name)) return [];
    const { first } = head.describeLines(subject);
    return [
      {
        rule: 'missing-authorization',
        severity: 'major',
        confidence: 0.75,
        title: 'The change removes an access check',
        description: `${quoted(name)} is still there, but ${quoted(check.name)} no longer decides who may use it. Unless something else does, callers who were refused now get through.`,
        suggestion: 'Restore the check, or make sure that one applies before this code is reached.',
        at: { first, last: first },
        related: [versions.inHead(check)],
      },
    ];
  });
}

function gatesIn(program: Program): Gate[] {
  return program
    .all('name', 'member')
    .filter((code) => AUTHORIZATION.test(code.name) && decides(code))
    .map((check) => ({ check, name: guardedBy(check) }));
}

/** It is a decorator, a route's middleware, a statement of its own, or in a condition that leaves. */
function decides(check: Code): boolean {
  const code = check.parent?.kind === 'call' && check.parent.parts[0] === check ? check.parent : check;
  const outer = code.parent?.kind === 'group' ? code.parent.parent : code.parent;
  if (code.name === 'decorator' || (code.kind === 'call' && outer?.kind === 'block')) return true;
  if (outer?.kind === 'call' && (ROUTE_METHODS.test(getCallee(outer)) || getCallee(outer) === 'Depends'))
    return outer.parts[0] !== code;
  for (let branch = enclosing(code, 'branch'); branch; branch = enclosing(branch, 'branch')) {
    const [test, ...arms] = branch.parts;
    if (!test || !contains(test, code)) continue;
    const refuses = (part: Code): boolean =>
      (part.kind === 'exit' && part.name === 'throw') ||
      /\b40[13]\b|forbid|unauthori|denied|\blogin/i.test(part.name);
    if (arms.flatMap((arm) => within(arm)).some(refuses)) return true;
  }
  return false;
}

function guardedBy(code: Code): string {
  const outer = enclosing(code, 'call', 'function');
  return outer ? describeCode(outer) || guardedBy(outer) : '';
}

/** A function's name, or a route as `GET /path`. */
function describeCode(code: Code): string {
  if (code.kind === 'function') return getLabel(code);
  const [path] = getArguments(code);
  const isRoute =
    code.name !== 'decorator' &&
    ROUTE_METHODS.test(getCallee(code)) &&
    path?.kind === 'string' &&
    path.name.startsWith('/');
  return isRoute ? `${getCallee(code).toUpperCase()} ${path.name}` : '';
}
