import { groupBy } from '../../domain/collections.js';
import { byPlace, type Claim, type Place } from '../../domain/finding.js';
import { isTestPath } from '../paths.js';
import type { Syntax } from '../syntax/parser.js';
import type { Lines } from './code/program.js';
import { readVersions, type RuleInput } from './code/read.js';
import { flowProblems } from './flow/problems.js';
import type { Problem, Rule } from './problem.js';
import { regexProblems } from './regex/problems.js';
import { removedAuthorization } from './removed-authorization.js';
import { unsafeSettings } from './unsafe-settings.js';
import { weakenedTests } from './weakened-tests.js';

/** Tests do unsafe things on purpose, so a file gets one set of rules or the other. */
const RULES: Record<'security' | 'test', Rule[]> = {
  security: [flowProblems, removedAuthorization, regexProblems, unsafeSettings],
  test: [weakenedTests],
};

const MAX_RELATED = 8;

export async function applyRules(input: RuleInput, syntax: Syntax): Promise<Claim[]> {
  const { path, head } = input;
  const versions = await readVersions(input, syntax);
  const category = isTestPath(path) ? 'test' : 'security';
  const problems: Problem[] = [];
  for (const rule of RULES[category]) problems.push(...(await rule(versions)));

  // What was removed from the end of a file stands past its last line.
  const place = ({ first, last }: Lines): Place => ({
    file_path: path,
    line_start: Math.min(first, head.length),
    line_end: Math.min(last, head.length),
  });
  return merged(problems)
    .map(({ at, related = [], ...problem }): Claim => {
      const elsewhere = related.filter(({ first, last }) => first < at.first || last > at.last);
      const also_at = firstOfEach(elsewhere, ({ first }) => first)
        .slice(0, MAX_RELATED)
        .map(place);
      return { ...problem, ...place(at), also_at, category, side: 'head', source: 'rules' };
    })
    .sort(byPlace);
}

/** A removed guard that an earlier problem already shows is the same problem, seen by another rule. */
function merged(problems: Problem[]): Problem[] {
  const kept: Problem[] = [];
  for (const problem of problems) {
    const { rule, title, at, related = [] } = problem;
    const shows = ({ first, last }: Lines): boolean => first <= at.first && at.first <= last;
    const same = kept.find((other) =>
      other.rule === rule && other.at.first === at.first
        ? true
        : rule === 'removed-guard' &&
          other.title !== title &&
          [other.at, ...(other.related ?? [])].some(shows),
    );
    if (same) same.related = [...(same.related ?? []), ...related];
    else kept.push({ ...problem });
  }
  return kept;
}

function firstOfEach<Item>(items: Item[], toKey: (item: Item) => unknown): Item[] {
  return Array.from(groupBy(items, toKey).values(), ([first]) => first);
}
