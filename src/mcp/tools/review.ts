import { z } from 'zod';
import { reviewLocalChange } from '../../api/local-review.js';
import { reportSchema } from '../../api/report-schema.js';
import { SEVERITIES, type Severity } from '../../domain/finding.js';
import { toReport } from '../../domain/groups.js';
import { plural, some } from '../../domain/text.js';
import { GATE_RESULTS, decideGate } from '../../pull/gate.js';
import { capitalised, coverageText, describeVerdict } from '../../render/phrases.js';
import { type Call, rangeInput, readRange, type Tool } from '../tool.js';

// A result lands in the agent's context window.
const MOST_FINDINGS = 25;
const MOST_FILES = 50;
/** With a repository's default of `never`, the gate would tell an agent that any change is finished. */
export const AGENT_FAIL_ON: Severity = 'major';

const failOn = z.enum([...SEVERITIES, 'never']);

const input = rangeInput.extend({
  fail_on: failOn
    .optional()
    .describe(
      `The gate fails on a finding this severe. Default: the repository's, or else ${AGENT_FAIL_ON}.`,
    ),
  fail_on_risk: z.int().min(0).max(100).optional().describe('The gate fails at this risk score or above.'),
});

const output = z.object({
  summary: z.string(),
  gate: z.object({
    result: z.enum(GATE_RESULTS).describe('`incomplete`: not all of the change was reviewed. It is no pass.'),
    objections: z.array(z.string()),
    fail_on: failOn,
    fail_on_risk: z.number().optional(),
  }),
  ...reportSchema.omit({ version: true, withheld: true, files: true }).shape,
  unreviewed: reportSchema.shape.files.describe('Changed files that were skipped or failed, and why.'),
});

export const reviewChange: Tool<typeof input, typeof output> = {
  name: 'review_change',
  title: 'Review a change',
  description:
    'Reviews the working tree, the index or a range of commits for security, correctness, performance, test and style problems. Gives the findings, worst first, and whether the gate passes. It calls a model, so it can take minutes and costs money, unless nothing has changed since the last call: use analyze_change between edits.',
  input,
  output,
  callsModel: true,
  run,
};

export const analyzeChange: Tool<typeof input, typeof output> = {
  name: 'analyze_change',
  title: 'Analyze a change with no model',
  description:
    'Runs only the secret scanner, linters and built-in rules on a change. It is quick and free, and answers as review_change does, but a pass here does not mean that review_change will pass.',
  input,
  output,
  callsModel: false,
  run: (args, call) => run(args, { ...call, engine: { ...call.engine, agent: undefined } }),
};

async function run(args: z.output<typeof input>, call: Call): Promise<z.input<typeof output>> {
  const { review, config } = await reviewLocalChange(
    {
      ...readRange(args, call),
      chooseThresholds: ({ fail_on, isGateUnknown }) => ({
        fail_on: args.fail_on ?? (fail_on === 'never' && !isGateUnknown ? AGENT_FAIL_ON : undefined),
        fail_on_risk: args.fail_on_risk,
      }),
      signal: call.signal,
      onProgress: ({ done, total, waitingFor }) =>
        call.progress(
          done < total
            ? `${done} of ${total} jobs done; waiting for ${some(waitingFor, 5)}`
            : 'Checking the findings',
        ),
    },
    call.engine,
    call.env,
  );
  const report = toReport(review);
  const unreviewed = ['failed', 'skipped'].flatMap((status) =>
    report.files.filter((file) => file.status === status),
  );
  return {
    ...report,
    summary: `${capitalised(describeVerdict(report, report.findings))}; ${coverageText(report.files)}.`,
    gate: decideGate(review, config),
    findings: report.findings.slice(0, MOST_FINDINGS),
    notes: report.notes.slice(0, MOST_FINDINGS),
    unreviewed: unreviewed.slice(0, MOST_FILES),
    notices: [
      ...report.notices,
      ...leftOut(report.findings.length - MOST_FINDINGS, 'more finding'),
      ...leftOut(report.notes.length - MOST_FINDINGS, 'more note'),
      ...leftOut(unreviewed.length - MOST_FILES, 'more unreviewed file'),
    ],
  };
}

function leftOut(count: number, noun: string): string[] {
  return count > 0 ? [`Not listed here: ${plural(count, noun)}. \`diffjury review\` lists them all.`] : [];
}
