import { z } from 'zod';
import { listRiskFactors } from '../../analysis/risk.js';
import { reportSchema } from '../../api/report-schema.js';
import { sum } from '../../domain/collections.js';
import { changedLineCount } from '../../domain/file-change.js';
import { scoreRisk } from '../../domain/risk.js';
import { openLocalChange } from '../../git/local.js';
import { readChange } from '../../review/change/read-change.js';
import { loadLocalConfig } from '../../review/local.js';
import { rangeInput, readRange, type Tool } from '../tool.js';

const site = z.object({ name: z.string(), path: z.string(), line: z.number() });

const output = z.object({
  ...reportSchema.pick({ base: true, head: true }).shape,
  changed: z.object({ files: z.number(), lines: z.number(), skipped_files: z.number() }),
  callers: z
    .array(z.object({ path: z.string(), line: z.number(), in_test: z.boolean(), callee: site }))
    .describe('Calls, outside the diff, of definitions that the change edits or removes.'),
  test_gaps: z.array(site).describe('Changed functions that no test reaches.'),
  risk: reportSchema.shape.risk.unwrap().describe("Before any findings, which raise a review's score."),
  notices: z.array(z.string()),
});

export const changeImpact: Tool<typeof rangeInput, typeof output> = {
  name: 'change_impact',
  title: "A change's reach, test gaps and risk",
  description:
    'Lists the callers, outside the diff, of what a change edits or removes, and the changed functions that no test reaches, and scores its risk from 0 to 100. It uses no model. Callers and test gaps cover JavaScript, TypeScript, Python, Go and Java. Ruby, PHP, C#, Rust, C and C++ have callers only.',
  input: rangeInput,
  output,
  callsModel: false,
  async run(args, call) {
    const local = await openLocalChange(readRange(args, call), call.env);
    try {
      const { comparison } = local;
      const { config, notices } = await loadLocalConfig(comparison.policy, call.engine);
      const change = await readChange(comparison, config.ignore, !config.floor);
      call.signal.throwIfAborted();
      call.progress('Looking for callers and tests');
      const reach = await call.engine.symbols.findReach(change, comparison);
      return {
        base: comparison.base.name,
        head: comparison.head.name,
        changed: {
          files: change.files.length,
          lines: sum(change.files.map(changedLineCount)),
          skipped_files: change.skipped.length,
        },
        callers: reach?.callers.map(({ inTest, ...caller }) => ({ ...caller, in_test: inTest })) ?? [],
        test_gaps: reach?.testGaps ?? [],
        risk: scoreRisk(listRiskFactors(change, reach), []),
        notices: [
          ...notices,
          ...(reach?.notices ?? [
            'Callers and tests were not looked up: the change edits no code, outside tests, in a language that is parsed.',
          ]),
        ],
      };
    } finally {
      await local.close();
    }
  },
};
