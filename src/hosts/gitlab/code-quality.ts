import type { FileChange } from '../../domain/file-change.js';
import { type Finding, worstFirst } from '../../domain/finding.js';
import { oneLine } from '../../domain/text.js';
import { describeKind } from '../../render/phrases.js';
import { whereItStood } from '../../render/sarif.js';

/** GitLab's Code Quality report. Our four severities are among its five. */
export function renderCodeQuality(
  findings: readonly Finding[],
  files: ReadonlyMap<string, FileChange>,
): string {
  const issues = findings.toSorted(worstFirst).map((finding) => {
    const { file_path, line_start, line_end } =
      finding.side === 'head' ? finding : whereItStood(finding, files.get(finding.file_path));
    return {
      check_name: describeKind(finding),
      description: oneLine(finding.description),
      fingerprint: finding.id,
      severity: finding.severity,
      location: { path: file_path, lines: { begin: line_start, end: line_end } },
    };
  });
  return `${JSON.stringify(issues, undefined, 2)}\n`;
}
