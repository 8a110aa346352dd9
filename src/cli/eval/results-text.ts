import { plural } from '../../domain/text.js';
import type { GradedCase } from '../../eval/grades.js';
import { flaggedIn, type Result, type ScoredFinding } from '../../eval/result.js';
import { linesText, safe, seconds } from '../layout.js';
import { labelText } from './phrases.js';

export function nameResult({ id, run }: Result): string {
  return safe(run > 1 ? `${id} (run ${run})` : id);
}

export function progressLine(result: Result, done: number, total: number): string {
  return `[${done}/${total}] ${nameResult(result)}: ${describeResult(result)}\n`;
}

export function gradingLine({ id, error, problems }: GradedCase, done: number, total: number): string {
  const outcome =
    error === undefined ? `graded, ${plural(problems.length, 'problem')}` : `not graded. ${error}`;
  return `[${done}/${total}] ${safe(`${id}: ${outcome}`)}\n`;
}

function describeResult(result: Result): string {
  const { status, error, matched, missed, unlabelled, ms } = result;
  if (error !== undefined) return `failed. ${safe(error)}`;
  const [labels, flagged] = [matched.length + missed.length, flaggedIn(result).length];
  return [
    status !== 'complete' && status,
    labels > 0 && `found ${matched.length} of ${labels}`,
    `${unlabelled.length} unlabelled`,
    flagged > 0 && `${plural(flagged, 'silent place')} flagged`,
    seconds(ms),
  ]
    .filter(Boolean)
    .join(', ');
}

export function detailsText(results: readonly Result[]): string {
  return linesText(
    results.flatMap((result) => [
      `${nameResult(result)}: ${describeResult(result)}`,
      ...result.matched.flatMap(({ label, finding }) => [
        `  matched     ${labelText(label)}`,
        `    by        ${findingText(finding)}`,
      ]),
      ...result.missed.map((label) => `  missed      ${labelText(label)}`),
      ...result.needs_judge.map((label) => `  not scored  ${labelText(label)}`),
      ...result.unlabelled.map((finding) => `  unlabelled  ${findingText(finding)}`),
      ...flaggedIn(result).map(({ place }) => `  not silent  ${labelText(place)}`),
    ]),
  );
}

function findingText(finding: ScoredFinding): string {
  const { category, rule = 'other', sources, note } = finding;
  return labelText(finding, `${category}/${rule}, ${sources.join('+')}${note ? ', note' : ''}`);
}
