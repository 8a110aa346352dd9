import type { Finding } from '../../domain/finding.js';
import { clip } from '../../domain/text.js';
import { whereIs } from '../../eval/judge.js';
import { shorten } from '../../replay/history.js';
import type { Replay, ReplayedChange } from '../../replay/result.js';
import { linesText, safe } from '../layout.js';
import { describeOutcome, describeSummary, listCaveats, listGaps } from './phrases.js';

const LONGEST_FINDING = 120;

export function renderText(replay: Replay): string {
  const fixed = replay.changes.filter(({ later_fixes }) => later_fixes.length > 0);
  const others = replay.changes.filter((change) => !fixed.includes(change) && change.findings.length > 0);
  const gaps = listGaps(replay);
  const sections = [
    describeSummary(replay.summary).map(safe),
    ...fixed.map(describeCase),
    others.length > 0 ? ['Comments on changes with no later fix', ...others.flatMap(describeComments)] : [],
    gaps.length > 0 ? ['Not looked at in full', ...gaps.map((gap) => `  ${safe(gap)}`)] : [],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map(linesText)
    .join('\n');
}

function describeCase(change: ReplayedChange): string[] {
  const hits = change.later_fixes.flatMap(({ found_by }) => found_by);
  return [
    `${shorten(change.commit)} [${describeOutcome(change)}] ${safe(change.title)}`,
    ...change.later_fixes.flatMap(({ commit, title, places }) => [
      `  fixed by ${shorten(commit)} ${safe(title)}`,
      `    at ${safe(places.map(whereIs).join(', '))}`,
    ]),
    ...change.findings.map(
      (finding) => `  ${hits.includes(finding.id) ? 'found by' : 'elsewhere'} ${describeFinding(finding)}`,
    ),
    ...listCaveats(change).map((caveat) => `  ${safe(caveat)}`),
  ];
}

function describeComments({ commit, title, findings }: ReplayedChange): string[] {
  return [`  ${shorten(commit)} ${safe(title)}`, ...findings.map((each) => `    ${describeFinding(each)}`)];
}

function describeFinding(finding: Finding): string {
  const { severity, title, description } = finding;
  return safe(`${whereIs(finding)} ${severity}: ${clip(title ?? description, LONGEST_FINDING)}`);
}
