import { groupBy, unique } from '../domain/collections.js';
import type { Dialect } from '../domain/dialect.js';
import { byPlace, type Finding, type Place, SEVERITIES } from '../domain/finding.js';
import { collapse, type Group, groupFindings } from '../domain/groups.js';
import type { Report } from '../domain/report.js';
import { clip, plural } from '../domain/text.js';
import {
  findDecidingVote,
  type FindingState,
  type Outcome,
  listOpenFindings,
  getFindingState,
  isPaused,
  type TrackedFinding,
  type Tracking,
} from '../domain/tracking.js';
import { alsoAt, renderFix, renderHeading } from './finding.js';
import { renderFixPrompt } from './fix-prompt.js';
import { bounded, code, codeInTable, folded, link, paragraphs, prose } from './markdown.js';
import { renderNotes } from './notes.js';
import {
  capitalised,
  costText,
  coverageText,
  durationText,
  describeLines,
  riskText,
  shortSha,
  STATE_NAMES,
  describeVerdict,
} from './phrases.js';

/** GitHub takes 65,536 characters in a comment, and the marker needs some of them. */
export const SUMMARY_ROOM = 65_000;
const ROOM_FOR_LIST = 5000;
const ROOM_FOR_NOTES = 8000;
const ROOM_FOR_PROMPT = 16_000;

interface Entry {
  finding: Finding;
  url?: (place: Place, onItsSide: boolean) => string;
  tags: string[];
}

/** The latest review, with the risk and the gate as the open findings leave them. */
type GatedOutcome = Outcome & Pick<Report, 'risk'> & { objections: string[] };

/** The summary comment of a pull request, without its marker. */
export function renderSummary(
  tracking: Tracking,
  outcome: GatedOutcome,
  dialect: Dialect,
  room: number,
): string {
  const open = listOpenFindings(tracking);
  const hasHistory = tracking.findings.some(({ firstSeen }) => firstSeen.head !== outcome.head);
  const entries = groupFindings(open).map((group): Entry => {
    const [lead] = group;
    const accepted = findDecidingVote(lead, tracking);
    const age = group.some(({ firstSeen }) => firstSeen.head === outcome.head) ? '**new**' : 'still open';
    return {
      finding: collapse(group),
      url: (place, onItsSide) =>
        onItsSide ? permalinkTo(place, lead, dialect) : dialect.permalink(place, outcome.head),
      tags: [...(hasHistory ? [age] : []), ...(accepted ? [`accepted by ${code(accepted.by)}`] : [])],
    };
  });
  const settled = tracking.findings.filter((finding) => !open.includes(finding));
  return layOut(outcome, entries, room, {
    prompt: renderFixPrompt(
      entries.map(({ finding }) => finding),
      outcome.head,
      Math.min(room / 4, ROOM_FOR_PROMPT),
    ),
    notes: renderNotes(
      groupFindings(outcome.notes ?? []).map(collapse),
      Math.min(room / 8, ROOM_FOR_NOTES),
      (note) => dialect.permalink(note, outcome[note.side]),
    ),
    noun: settled.length > 0 ? 'open finding' : 'finding',
    remarks: remarksOn(tracking, outcome),
    history: settledList(settled, tracking, dialect),
    hint: dialect.hearsCommands
      ? 'Wrong? Comment `/diffjury dismiss ID why`. `/diffjury help` lists the commands.'
      : undefined,
    ms: outcome.ms,
  });
}

/** A report as Markdown, for a change that is on no host. */
export function renderMarkdown(report: Report): string {
  return `${layOut(
    { ...report, withheldCount: report.withheld.length },
    report.findings.map((finding) => ({ finding, tags: [] })),
    Infinity,
    { notes: renderNotes(report.notes, Infinity) },
  )}\n`;
}

export interface Headline {
  verdict: string;
  /** Of open findings. */
  count: number;
  /** The start of its SHA. */
  commit: string;
}

/** What the first line of a posted summary says. */
export function readHeadline(summary: string): Headline | undefined {
  const [, verdict, commit] = /^\*\*diffjury: (.+?)\*\* at `([\da-f]+)`/.exec(summary) ?? [];
  if (!verdict || !commit) return undefined;
  const count = /([\d,]+) (?:open )?finding/.exec(verdict)?.[1] ?? '0';
  return { verdict, count: Number(count.replaceAll(',', '')), commit };
}

interface Extras {
  noun?: string;
  /** Markdown. */
  remarks?: string[];
  prompt?: string;
  notes?: string;
  history?: string;
  hint?: string;
  ms?: number;
}

type Facts = Pick<Report, 'status' | 'head' | 'overview' | 'files' | 'notices' | 'risk' | 'usage'> &
  Pick<Outcome, 'withheldCount'>;

/** `entries` are the worst first, and the last are dropped until the rest fits. */
function layOut(facts: Facts, entries: Entry[], room: number, extras: Extras): string {
  const verdict = describeVerdict(
    facts,
    entries.map(({ finding }) => finding),
    extras.noun,
  );
  const remarks = [...facts.notices.map((notice) => prose(clip(notice, 1000))), ...(extras.remarks ?? [])];
  const top = paragraphs([
    `**diffjury: ${verdict}** at ${code(shortSha(facts.head))}`,
    bounded(
      remarks.map((remark) => `- ${remark}`),
      Math.min(room / 8, 1e6),
    ),
    facts.overview && `**What changes:** ${prose(facts.overview)}`,
  ]);
  const bottom = paragraphs([
    extras.prompt,
    extras.notes,
    extras.history,
    renderFooter(facts, entries.length > 0, extras, room),
  ]);

  let left = room - top.length - bottom.length - 500;
  // Each entry is charged for a heading and a table row of its own, which is the most that it can need.
  const shown = entries.filter(
    (entry) => (left -= entryText(entry).length + 2 * codeInTable(entry.finding.file_path).length + 40) >= 0,
  );
  const byFile = [
    ...groupBy(
      shown.toSorted((a, b) => byPlace(a.finding, b.finding)),
      ({ finding }) => finding.file_path,
    ),
  ];
  const worstFileFirst = unique(shown.map(({ finding }) => finding.file_path));
  byFile.sort(([a], [b]) => worstFileFirst.indexOf(a) - worstFileFirst.indexOf(b));
  return paragraphs([
    top,
    shown.length > 0 && renderTable(byFile),
    ...byFile.map(([path, inFile]) => `#### ${code(path)}\n\n${inFile.map(entryText).join('\n')}`),
    shown.length < entries.length &&
      `${plural(entries.length - shown.length, 'less severe finding')} did not fit in this comment.`,
    bottom,
  ]);
}

/** Removed lines are in the base, where a renamed file has its old name. */
function permalinkTo(place: Place, finding: TrackedFinding, dialect: Dialect): string {
  const isOld = finding.side === 'base' && place.file_path === finding.file_path;
  return dialect.permalink(isOld ? { ...place, file_path: finding.marks.basePath } : place, finding.commit);
}

function renderTable(byFile: [string, Entry[]][]): string {
  const row = (cells: (string | number)[]): string => `| ${cells.join(' | ')} |`;
  return [
    row(['File', ...SEVERITIES.map(capitalised)]),
    row([':--', ...SEVERITIES.map(() => '--:')]),
    ...byFile.map(([path, entries]) =>
      row([
        codeInTable(path),
        ...SEVERITIES.map(
          (severity) => entries.filter(({ finding }) => finding.severity === severity).length || '',
        ),
      ]),
    ),
  ].join('\n');
}

function entryText({ finding, url, tags }: Entry): string {
  const label = `${finding.side === 'base' ? 'Removed line' : 'Line'} ${describeLines(finding)}`;
  const heading = [
    url ? link(label, url(finding, true)) : label,
    renderHeading(finding),
    code(finding.id),
    ...tags,
  ].join(' · ');
  const others = alsoAt(finding, url && ((place) => url(place, finding.side === 'base')));
  return [`- ${heading}`, [prose(finding.description), others].filter(Boolean).join(' '), renderFix(finding)]
    .filter(Boolean)
    .join('  \n  ');
}

function remarksOn(tracking: Tracking, { objections, heldBack }: GatedOutcome): string[] {
  const { override, paused } = tracking;
  return [
    objections.length > 0 && `The check fails: ${objections.join('; ')}.`,
    override &&
      `${code(override.by)} overrode the check for ${code(shortSha(override.head))}: ${prose(override.reason)}`,
    paused &&
      isPaused(tracking) &&
      `${code(paused.by)} paused reviews of this pull request. \`/diffjury resume\` starts them again.`,
    heldBack > 0 &&
      `${plural(heldBack, 'finding was', 'findings were')} held back, under rules that this team keeps rejecting.`,
  ].filter((remark) => typeof remark === 'string');
}

function describeSettling(state: FindingState, finding: TrackedFinding, tracking: Tracking): string {
  const { withdrawn, fixed } = finding;
  if (state === 'withdrawn' && withdrawn)
    return `on ${withdrawn.at.slice(0, 10)} (${prose(withdrawn.reason)})`;
  const vote = findDecidingVote(finding, tracking);
  if (state === 'fixed' || !vote) return `in ${code(shortSha(fixed?.head ?? ''))}`;
  const origin = vote.via === 'earlier pull request' ? ', in an earlier pull request' : '';
  return `by ${code(vote.by)} on ${vote.at.slice(0, 10)}${origin}${vote.reason ? ` (${prose(vote.reason)})` : ''}`;
}

function settledList(settled: TrackedFinding[], tracking: Tracking, dialect: Dialect): string | undefined {
  const byState = [...groupBy(settled, (finding) => getFindingState(finding, tracking))].map(
    ([state, findings]) => ({
      state,
      groups: groupFindings(findings),
    }),
  );
  const row = (state: FindingState, [lead]: Group<TrackedFinding>): string => {
    const where = link(code(`${lead.file_path}:${describeLines(lead)}`), permalinkTo(lead, lead, dialect));
    return `- ${STATE_NAMES[state]} ${describeSettling(state, lead, tracking)}: ${where} ${prose(lead.title ?? clip(lead.description, 100))} · ${code(lead.id)}`;
  };
  if (byState.length === 0) return undefined;
  const title = byState
    .map(({ state, groups }) => `${groups.length} ${STATE_NAMES[state].toLowerCase()}`)
    .join(', ');
  // People's decisions come before fixes, since only they are recorded nowhere else.
  const rows = byState
    .sort((a, b) => Number(a.state === 'fixed') - Number(b.state === 'fixed'))
    .flatMap(({ state, groups }) => groups.map((group) => row(state, group)));
  return folded(title, bounded(rows, ROOM_FOR_LIST));
}

function renderFooter(
  { files, risk, usage, withheldCount }: Facts,
  hasFindings: boolean,
  { hint, ms }: Extras,
  room: number,
): string {
  const headline = [
    coverageText(files),
    ...(withheldCount ? [`${plural(withheldCount, 'finding')} withheld`] : []),
    ...(risk && files.length > 0 ? [riskText(risk)] : []),
  ].join(' · ');
  const spent = [...(ms === undefined ? [] : [durationText(ms)]), costText(usage)].join(', ');
  const unread = files
    .filter(({ status }) => status !== 'reviewed')
    .sort((a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'));
  if (!hasFindings && unread.length === 0) return `<sub>${headline} · ${spent}</sub>`;
  const rows = unread.map(
    ({ path, status, reason = '' }) => `- ${code(path)} ${status}: ${prose(clip(reason, 300))}`,
  );
  return folded(
    headline,
    paragraphs([
      bounded(rows, room === Infinity ? room : ROOM_FOR_LIST),
      risk && risk.reasons.length > 0 && `Risk: ${prose(risk.reasons.join('; '))}.`,
      `${capitalised(spent)}.`,
      hasFindings && hint,
    ]),
  );
}
