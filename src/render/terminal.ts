import { styleText } from 'node:util';
import { groupBy } from '../domain/collections.js';
import type { Finding, Severity } from '../domain/finding.js';
import type { Report } from '../domain/report.js';
import { clip, oneLine, plural, some } from '../domain/text.js';
import { escapeRunnerCommands } from './log.js';
import { visible } from './markdown.js';
import {
  capitalised,
  costText,
  coverageText,
  describeKind,
  describeLines,
  riskText,
  shortSha,
  describeVerdict,
} from './phrases.js';

type Style = Parameters<typeof styleText>[0];

const COLOURS: Record<Severity, Style> = { critical: 'red', major: 'yellow', minor: 'cyan', info: 'gray' };
const LINES_AROUND = 2;
const MOST_FRAME_LINES = 12;
const LONGEST_LINE = 200;

/** The lines of the file that a finding is in, on its side of the change. */
export type SourceReader = (finding: Finding) => readonly string[];

/** A report for a person at a terminal. Nothing from the change or a model can move the cursor. */
export function renderText(report: Report, readSource: SourceReader, colour: boolean): string {
  const paint = (style: Style, text: string): string =>
    colour ? styleText(style, text, { validateStream: false }) : text;
  const plain = (text: string): string => visible(oneLine(text));

  const block = (finding: Finding): string => {
    const { severity, title, file_path, side, also_at } = finding;
    const others = also_at.map(
      (place) =>
        `${place.file_path === file_path ? '' : `${visible(place.file_path)}:`}${describeLines(place)}`,
    );
    const replacement = finding.replacement_applies ? (finding.replacement?.split('\n') ?? []) : [];
    return [
      [
        paint(COLOURS[severity], severity),
        ...(title ? [paint('bold', plain(title))] : []),
        paint('gray', `[${plain(describeKind(finding))} ${finding.id}]`),
      ].join(' '),
      `  ${visible(file_path)}:${describeLines(finding)}${side === 'base' ? ' (removed)' : ''}${others.length > 0 ? `, also at ${some(others, 10)}` : ''}`,
      ...renderFrame(finding, readSource(finding)).map(({ text, marked }) =>
        marked ? text : paint('gray', text),
      ),
      `  ${plain(finding.description)}`,
      ...(finding.suggestion ? [`  Fix: ${plain(finding.suggestion)}`] : []),
      ...replacement.map((line) => paint('green', `  + ${codeLine(line)}`)),
    ].join('\n');
  };

  const noteLine = (note: Finding): string =>
    `${paint('gray', 'note')} ${visible(note.file_path)}:${describeLines(note)} ${plain(note.description)}`;

  const unread = [
    ...groupBy(
      report.files.filter(({ status }) => status !== 'reviewed'),
      ({ status, reason }) => `${capitalised(status)} (${reason})`,
    ),
  ];
  const facts = [
    coverageText(report.files),
    ...(report.risk ? [riskText(report.risk)] : []),
    ...(report.notes.length > 0 ? [plural(report.notes.length, 'note')] : []),
    ...(report.withheld.length > 0 ? [`${plural(report.withheld.length, 'finding')} withheld`] : []),
    costText(report.usage),
  ];
  const sections = [
    report.notices.map((notice) => paint('yellow', plain(notice))).join('\n'),
    plain(report.overview ?? ''),
    ...report.findings.map(block),
    report.notes.map(noteLine).join('\n'),
    unread
      .map(([why, files]) =>
        paint(
          'gray',
          plain(
            `${why}: ${some(
              files.map(({ path }) => path),
              10,
            )}`,
          ),
        ),
      )
      .join('\n'),
    [
      paint(
        'bold',
        `${capitalised(describeVerdict(report, report.findings))} · ${shortSha(report.base)}..${shortSha(report.head)}`,
      ),
      ...(report.files.length > 0 ? [paint('gray', facts.join(' · '))] : []),
    ].join('\n'),
  ];
  return escapeRunnerCommands(`${sections.filter(Boolean).join('\n\n')}\n`);
}

function renderFrame(
  { line_start, line_end }: Finding,
  lines: readonly string[],
): { text: string; marked: boolean }[] {
  const first = Math.max(1, line_start - LINES_AROUND);
  const last = Math.min(line_end + LINES_AROUND, first + MOST_FRAME_LINES - 1);
  return lines.slice(first - 1, last).map((line, index) => {
    const marked = first + index >= line_start && first + index <= line_end;
    return {
      marked,
      text: `  ${marked ? '>' : ' '} ${String(first + index).padStart(String(last).length)} | ${codeLine(line)}`.trimEnd(),
    };
  });
}

function codeLine(line: string): string {
  return visible(clip(line, LONGEST_LINE).replaceAll('\t', '  '));
}
