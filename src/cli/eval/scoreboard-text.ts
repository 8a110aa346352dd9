import { plural, some } from '../../domain/text.js';
import type { Grading } from '../../eval/grades.js';
import { whereIs } from '../../eval/judge.js';
import type { AttributedFinding, AttributedGrading, Scoreboard } from '../../eval/scoreboard.js';
import { totalUsage } from '../../eval/summary.js';
import { linesText, percent, safe, table } from '../layout.js';
import { amount, dollars, usageText } from './phrases.js';

type Row = Scoreboard['runs'][number];

const UNKNOWN = '-';

/** `grading` is the one that all of the board's grades come from, where there is one. */
export function scoreboardText(board: Scoreboard, grading: Grading | undefined, caveat?: string): string {
  const { runs, not_graded, cases_counted } = board;
  const notes = [
    `${plural(cases_counted, 'case')} counted.`,
    ...(grading ? describeGrading(grading, board.pooled) : []),
    ...(caveat ? [caveat] : []),
    ...not_graded.map(({ id, reason }) => `Not graded: ${id}: ${reason.replace(/\.$/, '')}.`),
    ...runs
      .filter(({ incomplete }) => incomplete.length > 0)
      .map(({ name, incomplete }) => `Incomplete in ${name}, and counted as it is: ${some(incomplete, 10)}.`),
  ];
  return [mainTable(runs), detailTable(board), linesText(notes.map(safe))].join('\n');
}

function describeGrading({ model, cases }: Grading, pooled: boolean): string[] {
  const usage = usageText(totalUsage(cases.map((each) => each.usage)));
  return [
    `Grades are model-labelled by ${model}, ${pooled ? 'pooled and ' : ''}blind. Grader: ${usage}.`,
    ...cases.flatMap(({ id, notices }) => notices.map((notice) => `Grading ${id}: ${notice}`)),
  ];
}

/** In Markdown, so that it can be pasted. */
function mainTable(runs: readonly Row[]): string {
  const heading = [
    'run',
    'Findings',
    'Problems worth fixing',
    'Their share',
    'Repeats',
    'Median calls, cost',
  ];
  const rows = runs.map(({ name, findings, grades, median_calls, median_cost_usd }) => [
    safe(name).replaceAll('|', '\\|'),
    amount(findings),
    countText(grades?.worth_fixing),
    shareText(grades?.worth_fixing, findings),
    countText(grades?.repeats),
    median_calls === null ? UNKNOWN : `${amount(median_calls)}, ${dollars(median_cost_usd)}`,
  ]);
  return linesText([heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`));
}

function detailTable({ runs, pool_worth_fixing: pool }: Scoreboard): string {
  const measures: Record<string, (run: Row) => string> = {
    "The pool's problems worth fixing, in comments": ({ grades }) => shareText(grades?.worth_fixing, pool),
    'More problems worth fixing, in notes': ({ grades }) => countText(grades?.only_in_notes),
    Notes: ({ notes }) => amount(notes),
    'Trivial comments': ({ grades }) => countText(grades?.trivial_comments),
    'Wrong comments': ({ grades }) => countText(grades?.wrong_comments),
    'Wrong notes': ({ grades }) => countText(grades?.wrong_notes),
    'Label F1, comments and notes': ({ label_f1 }) => percent(label_f1),
    'Median calls in a row before verification': (run) => countText(run.median_calls_in_a_row),
    "Median cost at the large model's price": ({ median_cost_at_large_price_usd: usd }) =>
      usd === null ? UNKNOWN : dollars(usd),
  };
  return table([
    ['', ...runs.map(({ name }) => name)],
    ...Object.entries(measures)
      .map(([measure, write]) => [measure, ...runs.map(write)])
      .filter(([, ...cells]) => cells.some((cell) => cell !== UNKNOWN)),
  ]);
}

function countText(count: number | null | undefined): string {
  return typeof count === 'number' ? amount(count) : UNKNOWN;
}

function shareText(hits: number | undefined, total: number | null): string {
  if (hits === undefined || total === null) return UNKNOWN;
  return `${percent(total > 0 ? hits / total : null)} (${amount(hits)} of ${amount(total)})`;
}

export function gradesText({ cases }: AttributedGrading): string {
  return linesText(
    cases.flatMap(({ id, problems }) =>
      problems.flatMap(({ grade, reason, findings }) => [
        safe(`${id}: ${grade}. ${reason}`),
        ...findings.map((finding) => `  ${findingText(finding)}`),
      ]),
    ),
  );
}

function findingText(finding: AttributedFinding): string {
  const { title, description, raised_by } = finding;
  const raisers = raised_by.map(({ run, note }) => (note ? `${run}, as a note` : run)).join('; ');
  return safe(`${whereIs(finding)} [${raisers}] ${title ? `${title}: ` : ''}${description}`);
}
