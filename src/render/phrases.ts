import { type Finding, type Place, SEVERITIES } from '../domain/finding.js';
import type { Report, Risk } from '../domain/report.js';
import { plural } from '../domain/text.js';
import type { Usage } from '../domain/trace.js';
import type { FindingState } from '../domain/tracking.js';

// Words that every format shares. They are plain text, and hold nothing that a user wrote.

export const STATE_NAMES: Record<FindingState, string> = {
  open: 'Open',
  fixed: 'Fixed',
  withdrawn: 'Withdrawn',
  accepted: 'Accepted',
  ignored: 'Ignored',
  false_positive: 'False positive',
};

/** `findings` holds one for each group. Only a complete review of something can say "no findings". */
export function describeVerdict(
  { status, files }: Pick<Report, 'status' | 'files'>,
  findings: readonly Finding[],
  noun = 'finding',
): string {
  const counts = SEVERITIES.map((severity) => ({
    severity,
    count: findings.filter((finding) => finding.severity === severity).length,
  }))
    .filter(({ count }) => count > 0)
    .map(({ severity, count }) => `${count} ${severity}`);
  const found = findings.length > 0 ? `${plural(findings.length, noun)} (${counts.join(', ')})` : undefined;
  if (status === 'failed') return found ? `review failed, with ${found}` : 'review failed';
  if (status === 'partial') return found ? `partial review, with ${found}` : 'partial review';
  if (found) return found;
  if (files.length === 0) return 'nothing to review, the diff is empty';
  return files.some((file) => file.status === 'reviewed')
    ? `no ${noun}s`
    : 'nothing was reviewed, every file was skipped';
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function shortSha(name: string): string {
  return /^[0-9a-f]{40,64}$/.test(name) ? name.slice(0, 7) : name;
}

export function describeLines({ line_start, line_end }: Place): string {
  return line_end > line_start ? `${line_start}-${line_end}` : String(line_start);
}

export function describeKind({ category, rule }: Pick<Finding, 'category' | 'rule'>): string {
  return rule && rule !== 'other' ? `${category}/${rule}` : category;
}

export function coverageText(files: Report['files']): string {
  const count = (status: string): number => files.filter((file) => file.status === status).length;
  return [
    `${plural(count('reviewed'), 'file')} reviewed`,
    ...['skipped', 'failed']
      .filter((status) => count(status) > 0)
      .map((status) => `${count(status)} ${status}`),
  ].join(', ');
}

export function riskText({ score, level }: Risk): string {
  return `risk ${score}/100 (${level})`;
}

export function costText({ calls, input_tokens, output_tokens, cost_usd }: Usage): string {
  if (calls === 0) return cost_usd === null ? 'cost unknown' : 'no model calls';
  const price = cost_usd === null ? 'cost unknown' : `$${cost_usd.toFixed(cost_usd < 0.1 ? 3 : 2)}`;
  return [plural(calls, 'model call'), plural(input_tokens + output_tokens, 'token'), price].join(', ');
}

export function durationText(ms: number): string {
  return `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`;
}
