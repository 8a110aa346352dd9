import type { Dialect } from '../domain/dialect.js';
import type { Finding, Place } from '../domain/finding.js';
import { collapse, type Group } from '../domain/groups.js';
import { some } from '../domain/text.js';
import {
  findDecidingVote,
  type AuthorAndRules,
  getFindingState,
  type TrackedFinding,
} from '../domain/tracking.js';
import { code, fenced, link, paragraphs, prose } from './markdown.js';
import { markerText } from './markers.js';
import { capitalised, describeKind, describeLines, shortSha, STATE_NAMES } from './phrases.js';

const MOST_PLACES = 20;
const STATUS_LINE = /^> \*\*.*\r?\n\r?\n/;

export function renderHeading({ severity, title, category }: Finding): string {
  return `**${capitalised(severity)}**, ${prose(category)}${title ? `: ${prose(title)}` : ''}`;
}

/** Empty for a finding that suggests nothing. */
export function renderFix({ suggestion }: Finding): string {
  return suggestion && `**Fix:** ${prose(suggestion)}`;
}

export function alsoAt(finding: Finding, url?: (place: Place) => string): string {
  const places = finding.also_at.map((place) => {
    const label =
      place.file_path === finding.file_path
        ? `line ${describeLines(place)}`
        : code(`${place.file_path}:${describeLines(place)}`);
    return url ? link(label, url(place)) : label;
  });
  return places.length > 0 ? `Also at ${some(places, MOST_PLACES)}.` : '';
}

/** An inline comment. A suggestion block replaces the commented lines, so it needs `onItsLines`. */
export function commentOn(group: Group, onItsLines: boolean, dialect: Dialect): string {
  const finding = collapse(group);
  const { replacement, replacement_applies, line_start, line_end } = finding;
  // GitLab runs a line such as `/merge` as a command, and its own test for code blocks is not CommonMark's.
  const applies = replacement && replacement_applies && onItsLines && !/^\/[a-z]/im.test(replacement);
  return paragraphs([
    renderHeading(finding),
    [prose(finding.description), alsoAt(finding)].filter(Boolean).join(' '),
    renderFix(finding),
    applies && fenced(replacement, dialect.suggestionTag?.(line_end - line_start + 1)),
    `<sub>👍 accept · 👎 false positive · 😕 ignore · ${prose(describeKind(finding))} · ${code(finding.id)}</sub>`,
    markerText({ kind: 'findings', value: group.map(({ id }) => id).join(',') }),
  ]);
}

/** A posted comment's text, headed by what has become of its findings once none is open. */
export function withStatus(body: string, findings: readonly TrackedFinding[], pull: AuthorAndRules): string {
  const text = body.replace(STATUS_LINE, '');
  const [lead] = findings;
  if (!lead || findings.some((finding) => ['open', 'accepted'].includes(getFindingState(finding, pull))))
    return text;
  const state = getFindingState(lead, pull);
  if (state === 'withdrawn') return `> **${STATE_NAMES[state]}**.\n\n${text}`;
  const how =
    state === 'fixed'
      ? ` in ${code(shortSha(lead.fixed?.head ?? ''))}`
      : `, says ${code(findDecidingVote(lead, pull)?.by ?? '')}`;
  return `> **${STATE_NAMES[state]}**${how}.\n\n${text}`;
}
