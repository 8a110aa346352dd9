import { digest } from '../../src/domain/digest.js';
import type { FileChange } from '../../src/domain/file-change.js';
import type { Finding, Severity } from '../../src/domain/finding.js';
import type { Review } from '../../src/domain/report.js';
import { sumUsage } from '../../src/domain/trace.js';
import type { FinishedReview } from '../../src/pull/findings/track.js';
import type { PreparedReview } from '../../src/pull/prepare-review.js';

const REVIEWER = 'correctness';
const PLANTED = /^\s*fault\('(\w+)', '(\w+)', '(\w+)', '([\w-]+)'\);$/;

/** Stands in for `review/`: a model that finds the lines made by `fault`. `alter` makes it less than perfect. */
export function reviewPlanted(
  { commits, assignment }: PreparedReview,
  changes: readonly FileChange[],
  alter: (review: Review) => Partial<Review> = () => ({}),
): FinishedReview & { awaitsMaintainer: boolean } {
  const withModels = assignment.modelsWithheld === undefined;
  const review: Review = {
    status: 'complete',
    base: commits.base,
    head: commits.head,
    findings: withModels ? changes.flatMap(findPlanted) : [],
    notes: [],
    withheld: [],
    files: changes.map(({ path }) => ({ path, status: 'reviewed', reviewers: withModels ? [REVIEWER] : [] })),
    notices: assignment.modelsWithheld ? [assignment.modelsWithheld] : [],
    riskFactors: [],
    usage: sumUsage([]),
    withModels,
    faultyAnalyzers: [],
    trace: [],
  };
  return {
    review: { ...review, ...alter(review) },
    files: new Map(changes.map((file) => [file.path, file])),
    reviewers: [{ name: REVIEWER, version: '1' }],
    awaitsMaintainer: !withModels,
  };
}

function findPlanted({ path, head }: FileChange): Finding[] {
  return head.lines.flatMap((quote, index) => {
    const [, name, category, severity, rule] = PLANTED.exec(quote) ?? [];
    if (!category) return [];
    return {
      id: digest([path, quote], 8),
      file_path: path,
      line_start: index + 1,
      line_end: index + 1,
      side: 'head',
      category,
      severity: severity as Severity,
      rule,
      quote,
      title: `Planted ${name}`,
      description: `${name} breaks.`,
      suggestion: `Mend ${name}.`,
      confidence: 0.9,
      sources: [REVIEWER],
      also_at: [],
    };
  });
}
