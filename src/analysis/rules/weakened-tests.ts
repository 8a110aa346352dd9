import { squeeze } from '../../domain/text.js';
import { getArguments, type Code, getDecorators, toDottedPath, within } from './code/code.js';
import type { Program } from './code/program.js';
import { type Problem, quoted } from './problem.js';
import { ASSERTS, DECLARES, EXACT, FOCUSES, GROUPS, SKIP_MARKS, SKIPS, VAGUE } from './tables/tests.js';
import { pairUp, type Versions } from './versions.js';

interface Test {
  code: Code;
  title: string;
  isGroup: boolean;
  /** What skips it, and what focuses it. */
  skip?: Code;
  focus?: Code;
}

interface Assertion {
  code: Code;
  subject: string;
  strength: 'exact' | 'vague' | 'other';
}

/** Tests that the change stopped from running, or from failing. */
export function weakenedTests(versions: Versions): Problem[] {
  const tests = testsIn(versions.head);
  const predecessors = pairUp(testsIn(versions.base), tests, [
    (was, is) => versions.isSamePlace(was.code, is.code),
    (was, is) => was.title === is.title && versions.isNear(was.code, is.code),
    (was, is) => was.title === is.title,
  ]);
  return tests.flatMap((test) => {
    const former = predecessors.get(test);
    return [
      test.focus && !former?.focus ? focused(test, test.focus, versions) : [],
      // A test that arrives skipped takes nothing away.
      test.skip && former && !former.skip ? skipped(test, test.skip, versions) : [],
      former && !test.isGroup && !test.skip ? weakened(former, test, versions) : [],
    ].flat();
  });
}

function testsIn(program: Program): Test[] {
  const markIn = (fn: Code | undefined): Code | undefined =>
    [...(fn ? getDecorators(fn) : []), ...(fn?.parts.at(-1)?.parts ?? [])].find(
      (code) => code.kind === 'call' && SKIP_MARKS.test(program.qualified(code.parts[0])),
    );
  if (program.language === 'python') {
    const functions = program.all('function').filter(({ name }) => name.startsWith('test'));
    return functions.map((code) => ({ code, title: code.name, isGroup: false, skip: markIn(code) }));
  }
  return program.all('call').flatMap((code) => {
    const [callee, title, ...rest] = code.parts;
    const [path, body] = [toDottedPath(callee), rest.find(({ kind }) => kind === 'function')];
    if (!title || !body || !DECLARES.test(path)) return [];
    return {
      code,
      title: title.kind === 'string' ? title.name : program.readText(title),
      isGroup: GROUPS.test(path),
      skip: SKIPS.test(path) ? callee : markIn(body),
      focus: FOCUSES.test(path) ? callee : undefined,
    };
  });
}

function focused({ title }: Test, mark: Code, { head }: Versions): Problem {
  return {
    rule: 'focused-test',
    severity: 'major',
    confidence: 0.95,
    title: 'A focused test keeps the others from running',
    description: `${quoted(head.readText(mark))} on ${quoted(title)} makes the runner leave out the other tests, which then cannot fail.`,
    suggestion: 'Remove the focus before merging.',
    at: head.describeLines(mark),
  };
}

function skipped({ title }: Test, mark: Code, { head }: Versions): Problem {
  return {
    rule: 'skipped-test',
    severity: 'minor',
    confidence: 0.9,
    title: 'A test that used to run is skipped',
    description: `${quoted(head.readText(mark))} stops ${quoted(title)} from running, so what it covered can break unnoticed.`,
    suggestion: 'Fix the test or the code and run it again, or delete it if the behaviour is gone.',
    at: head.describeLines(mark),
  };
}

function weakened(former: Test, test: Test, versions: Versions): Problem[] {
  const { base, head } = versions;
  const [before, after] = [assertionsIn(former.code, base), assertionsIn(test.code, head)];
  const problem = (title: string, description: string, was: Assertion, code: Code): Problem => ({
    rule: 'weakened-assertion',
    severity: 'minor',
    confidence: 0.8,
    title,
    description,
    suggestion: 'Assert the exact result that is now expected.',
    at: head.describeLines({ start: code.start, end: code.start }),
    related: [versions.inHead(was.code)],
  });

  const [first] = before;
  if (first && after.length === 0) {
    // A call that is new in the test may be a helper that asserts.
    const known = new Set(within(former.code).map(toDottedPath));
    if (within(test.code).some((code) => code.kind === 'call' && !known.has(toDottedPath(code)))) return [];
    const description = `${quoted(test.title)} no longer asserts anything, where it had ${quoted(base.readText(first.code))}. It passes whatever the result is.`;
    return [problem('A test lost its assertions', description, first, test.code)];
  }
  return after.flatMap((is) => {
    const was = before.find(({ subject, strength }) => subject === is.subject && strength === 'exact');
    const isKept = after.some(({ subject, strength }) => subject === is.subject && strength !== 'vague');
    if (!was || isKept) return [];
    const description = `${quoted(head.readText(is.code))} passes for nearly any value, where ${quoted(test.title)} had ${quoted(base.readText(was.code))}.`;
    return problem('An assertion was weakened', description, was, is.code);
  });
}

function assertionsIn(test: Code, program: Program): Assertion[] {
  const calls = within(test).filter(
    (code) => code !== test && (code.kind === 'call' || code.name === 'should'),
  );
  return calls
    .filter((code) => ASSERTS.test(toDottedPath(code.kind === 'call' ? code.parts[0] : code)))
    .map((start) => {
      let code = start;
      while (
        code.parent &&
        (code.parent.kind === 'member' || code.parent.kind === 'call') &&
        code.parent.parts[0] === code
      )
        code = code.parent;
      const [value = start] = getArguments(start);
      const isComparison = value.kind === 'operation' && /^={2,3}$/.test(value.name);
      const matcher = toDottedPath(code).replace(/\(\)$/, '');
      const isVague =
        VAGUE.test(matcher) ||
        (matcher === 'assert' && (value.kind !== 'operation' || value.name === 'is not'));
      const subject = value.kind === 'operation' ? (value.parts[0] ?? value) : value;
      return {
        code,
        subject: squeeze(program.readText(subject)),
        strength: isComparison || EXACT.test(matcher) ? 'exact' : isVague ? 'vague' : 'other',
      };
    });
}
