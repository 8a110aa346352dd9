import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Severity, worstFirst } from '../domain/finding.js';
import { toReport } from '../domain/groups.js';
import type { Environment } from '../git/git.js';
import { capitalised, describeKind } from '../render/phrases.js';
import { renderSarif, whereItStood } from '../render/sarif.js';
import type { Reviewed } from '../review/in-process.js';
import type { Level, Runner } from './runner.js';

const LEVELS: Record<Severity, Level> = {
  critical: 'error',
  major: 'error',
  minor: 'warning',
  info: 'notice',
};
/** GitHub shows ten annotations of a level for each step, and drops the rest. One is kept for our own words. */
const MOST_OF_A_LEVEL = 9;

/** Shows the worst findings on their lines, which needs no permission. */
export function annotateFindings(runner: Runner, { review, files }: Reviewed): void {
  const shown: Record<Level, number> = { error: 0, warning: 0, notice: 0 };
  for (const finding of review.findings.toSorted(worstFirst)) {
    const { severity, side, title, description, suggestion } = finding;
    if (++shown[LEVELS[severity]] > MOST_OF_A_LEVEL) continue;
    const place = side === 'head' ? finding : whereItStood(finding, files.get(finding.file_path));
    runner.annotate(LEVELS[severity], `${description}\nFix: ${suggestion}`, {
      title: `${capitalised(severity)}: ${title ?? describeKind(finding)}`,
      file: place.file_path,
      startLine: place.line_start,
      endLine: place.line_end,
    });
  }
}

/** Writes the report for later steps, outside the workspace, and gives the outputs that describe it. */
export function saveReport({ review, files }: Reviewed, env: Environment): Record<string, string | number> {
  const folder = mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), 'diffjury-'));
  const paths = { 'report-file': join(folder, 'report.json'), 'sarif-file': join(folder, 'diffjury.sarif') };
  const report = toReport(review);
  writeFileSync(paths['report-file'], `${JSON.stringify(report, undefined, 2)}\n`);
  writeFileSync(paths['sarif-file'], renderSarif(review, files));
  return {
    status: report.status,
    findings: report.findings.length,
    risk: report.risk?.score ?? '',
    ...paths,
  };
}
