import { groupBy } from '../../../domain/collections.js';
import { type Code, contains } from '../code/code.js';
import type { Lines, Program } from '../code/program.js';
import type { Problem } from '../problem.js';
import { forgottenRefusals, removedDefences } from '../removed-defences.js';
import type { Fault } from '../tables/faults.js';
import type { Versions } from '../versions.js';
import { createBudget } from './budget.js';
import { downgrade, newFlow, pairUses, type TracedUse } from './compare.js';
import { type Loss, lostProtection } from './losses.js';
import { type Flow, Tracer } from './trace.js';
import { type Applied, appliedIn, isNowImported, unprotectedValues } from './unprotected.js';
import { matchesIn, usesIn } from './uses.js';
import { linesOfUse, openFlow, removedGuard, unprotectedValue } from './wording.js';

interface Hit {
  use: TracedUse;
  flow: Flow;
  problem: Problem;
  loss?: Loss;
}

/** Flows that the change opened, and protections that it took away. */
export function flowProblems(versions: Versions): Problem[] {
  const [base, head] = [new Tracer(versions.base), new Tracer(versions.head)];
  const [before, after] = [appliedIn(base), appliedIn(head)];
  // A parser runs hundreds of patterns, and they matter here only once a limit on length is gone.
  const withMatches = limitsIn(before) > limitsIn(after);
  const budget = createBudget(versions);
  const uses = tracedUses(head, withMatches, budget);
  const predecessors = pairUses(tracedUses(base, withMatches, budget), uses, versions);
  const hits = uses.flatMap((use) => judge(predecessors.get(use), use, versions) ?? []);
  // A text of HTML or SQL stands in for its sink only when that is not in sight.
  const told = hits.filter(
    (hit) => !hits.some((other) => other !== hit && other.flow.trail.includes(hit.use.code)),
  );

  const explained = hits.flatMap(({ loss }) => loss?.protection ?? []);
  const elsewhere = unprotectedValues(before, after, versions).filter(
    ({ protection }) =>
      !explained.some(
        ({ key, site }) =>
          key === protection.key || contains(site, protection.site) || contains(protection.site, site),
      ),
  );
  const withSinks = (problem: Problem, faults?: Fault[]): Problem => {
    const relevant = uses.filter(({ fault, from }) => faults?.includes(fault) ?? from !== 'none');
    return {
      ...problem,
      related: [...(problem.related ?? []), ...sinksAfter(problem.at, relevant, versions.head)],
    };
  };
  const problems = [
    ...byCause(told),
    ...[...groupBy(elsewhere, ({ protection }) => protection.code).values()].map(([value, ...others]) => {
      const problem = unprotectedValue(value, versions);
      const related = [
        ...(problem.related ?? []),
        ...others.map(({ use }) => versions.head.describeLines(use)),
      ];
      return withSinks({ ...problem, related }, value.protection.faults);
    }),
    ...removedDefences(versions).map((problem) => withSinks(problem)),
  ];
  return problems.length > 0 ? problems : forgottenRefusals(versions).map((problem) => withSinks(problem));
}

/** The sinks that data may reach from these lines or from the rest of their function, the nearest first. */
function sinksAfter({ first }: Lines, uses: TracedUse[], program: Program): Lines[] {
  const scope = program.all('function').findLast((fn) => {
    const lines = program.describeLines(fn);
    return lines.first <= first && first <= lines.last;
  });
  const follows = (code: Code): boolean =>
    scope !== undefined && contains(scope, code) && program.describeLines(code).first >= first;
  return uses
    .filter(({ flows }) => flows.some(({ trail }) => trail.some(follows)))
    .map((use) => linesOfUse(use, program))
    .sort((a, b) => Math.abs(a.first - first) - Math.abs(b.first - first));
}

function limitsIn(applied: Applied[]): number {
  return applied.filter(({ key }) => key === 'length').length;
}

function tracedUses(tracer: Tracer, withMatches: boolean, budget: (sink: Code) => number): TracedUse[] {
  return [...usesIn(tracer.program), ...(withMatches ? matchesIn(tracer.program) : [])].map((use) => ({
    ...use,
    flows: tracer.flowsInto(use.values, use.fault, use.protections, budget(use.code)),
  }));
}

function judge(was: TracedUse | undefined, use: TracedUse, versions: Versions): Hit | undefined {
  const loss = was && lostProtection(was, use, versions);
  if (loss && isNowImported(loss.protection, versions)) return undefined;
  if (loss) return { use, flow: loss.flow, loss, problem: removedGuard(use, loss, versions) };
  const replaced = downgrade(was, use, versions);
  const flow = newFlow(was, use, versions) ?? replaced?.flow;
  return flow && { use, flow, problem: openFlow(use, flow, versions, replaced?.twin) };
}

/** One removed guard is one problem, however many uses it protected. The nearest use leads. */
function byCause(hits: Hit[]): Problem[] {
  const causes = groupBy(hits, (hit) => hit.loss?.protection.code ?? hit);
  return Array.from(causes.values(), (group) => {
    const [{ problem }, ...others] = group.sort((a, b) => a.flow.trail.length - b.flow.trail.length);
    const [removed = [], ...rest] = problem.related ?? [];
    return { ...problem, related: [removed, others.map((other) => other.problem.at), rest].flat() };
  });
}
