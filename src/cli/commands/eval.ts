import type { Command } from 'commander';
import { choiceOption, newCommand, type Run, wholeNumber } from '../context.js';
import { type EvalOptions, FORMATS } from '../eval/options.js';

export function evalCommand(run: Run): Command {
  const command = newCommand('eval', 'score reviews against labelled changes', [
    'diffjury eval --no-model',
    'diffjury eval cases.jsonl --repos ~/repos --output new.json --baseline old.json',
  ])
    .argument('[cases]', "a file with one case a line, or a folder of cases (default: diffjury's own)")
    .option('--repos <dir>', 'the folder that holds each repository as owner/name')
    .option('--only <id>', 'run this case alone; may be repeated', (id, ids?: string[]) => [
      ...(ids ?? []),
      id,
    ])
    .option('--reverse', 'run each change from head to base, with no labels, and count findings')
    .option('--judge', 'have a model decide whether a finding and a label are the same problem')
    .option('--grade', 'have a model group the findings by problem, and grade each problem')
    .option('--plain', 'review with one prompt and nothing else, as a baseline')
    .option('--repeat <k>', 'run each case this often, for pass@K and pass^K', wholeNumber(1, 100), 1)
    .option('--jobs <n>', 'how many reviews run at once', wholeNumber(1, 64), 1)
    .option('--output <file>', 'save the results as JSON, after every review')
    .option('--resume', 'keep the complete reviews in the --output file, and run the rest')
    .option('--baseline <file>', 'compare with these saved results')
    .option('--verbose', 'list the matched, missed and unlabelled findings of each case')
    .option('--no-model', 'run the analyzers alone')
    .option('--no-analyzers', 'run the models alone')
    .option('--no-editor', 'leave the findings unedited')
    .option('--no-verifier', 'give no finding a second look')
    .option('--no-tools', 'give reviewers no tools')
    .option('--no-specialists', 'use one general reviewer in place of the five')
    .action((cases: string | undefined, options: EvalOptions) =>
      run(async (context) => (await import('../eval/run.js')).runEval(cases, options, context)),
    );
  return withCompareOptions(command).addCommand(compareCommand(run));
}

function compareCommand(run: Run): Command {
  const command = newCommand('compare', 'compare saved evaluations', [
    'diffjury eval compare old.json new.json --fail-on-regression',
    'diffjury eval compare plain.json old.json new.json --grade --output pool.json',
  ])
    .argument('<before>', 'a file saved with --output')
    .argument('<after...>', 'one or more others')
    .option('--grade', 'grade the findings of all runs together (the default if every run is graded)')
    .option('--no-model', 'pool nothing, and use the grades that each run has')
    .option('--cases <file>', 'the file or folder of cases (default: where the runs had it)')
    .option('--repos <dir>', 'the folder that holds each repository as owner/name')
    .option('--jobs <n>', 'how many cases are graded at once', wholeNumber(1, 64), 1)
    .option('--output <file>', 'save the comparison and the pooled grades as JSON, after every case')
    .option('--resume', 'keep the grades in the --output file, and grade the rest')
    .option('--verbose', 'list each problem with its grade, reason and findings');
  return withCompareOptions(command).action((before: string, after: string[]) =>
    run(async (context) =>
      // Commander gives an option that both commands have to the outer one.
      (await import('../eval/compare.js')).runCompare([before, ...after], command.optsWithGlobals(), context),
    ),
  );
}

function withCompareOptions(command: Command): Command {
  return command
    .addOption(choiceOption('--format <format>', 'what to print', FORMATS).default('text'))
    .option('--fail-on-regression', 'exit with 1 if a measure fell')
    .option('--tolerance <points>', 'percentage points that a measure may fall', wholeNumber(0, 100), 0);
}
