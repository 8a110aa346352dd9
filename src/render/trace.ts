import { groupBy } from '../domain/collections.js';
import type { Review } from '../domain/report.js';
import { clip, oneLine } from '../domain/text.js';
import type { TraceEvent } from '../domain/trace.js';
import { visible } from './markdown.js';
import { describeLines } from './phrases.js';

/** Each job with its calls and decisions, then each withheld finding with its reason. */
export function traceText({ trace, withheld }: Pick<Review, 'trace' | 'withheld'>): string {
  const start = trace[0]?.startedAt ?? 0;
  const row = ({ kind, job, name, startedAt, ms, outcome, tokens }: TraceEvent): string => {
    const heading = job.startsWith(name) ? job : `${job} ${name}`;
    const label = kind === 'job' || job === 'plan' ? heading : `  ${kind} ${name}`;
    const usage = tokens ? `  ${tokens.input} in (${tokens.cached} cached), ${tokens.output} out` : '';
    return `${`+${startedAt - start}`.padStart(7)} ${`${ms} ms`.padStart(9)}  ${label}: ${outcome}${usage}`;
  };
  const rows = [...groupBy(trace, ({ job }) => job).values()].flatMap((events) =>
    events.toSorted((a, b) => Number(b.kind === 'job') - Number(a.kind === 'job')).map(row),
  );
  const reasons = withheld.map(
    (finding) =>
      `Withheld ${finding.file_path}:${describeLines(finding)} "${clip(oneLine(finding.title ?? finding.description), 80)}": ${finding.reason}`,
  );
  return [...rows, ...reasons].map((line) => `${visible(line)}\n`).join('');
}
