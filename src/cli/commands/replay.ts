import { type Command, InvalidArgumentError } from 'commander';
import { choiceOption, newCommand, type Run, wholeNumber } from '../context.js';
import { FORMATS, type ReplayOptions } from '../replay/options.js';

export function replayCommand(run: Run): Command {
  return newCommand('replay', 'review merged changes, and compare with the fixes that they later needed', [
    'diffjury replay --no-model --last 200',
    'diffjury replay --max-usd 5 --format html > replay.html',
  ])
    .option('--repo <dir>', 'the clone', '.')
    .option('--branch <ref>', 'the branch that changes are merged into (default: the default branch)')
    .option('--last <n>', 'how many changes to review', wholeNumber(1, 100_000), 50)
    .option('--no-model', 'run the analyzers alone')
    .addOption(choiceOption('--format <format>', 'what to print', FORMATS).default('text'))
    .option(
      '--max-usd <amount>',
      "the most that this run may cost (default: the operator's usd_per_day)",
      dollars,
    )
    .option('--max-tokens <n>', 'the most tokens that it may use', wholeNumber(1, 1e12), 50_000_000)
    .option('--estimate', 'state the likely cost, and review nothing')
    .option(
      '--jobs <n>',
      'how many reviews run at once (default: 3, or 12 with no model)',
      wholeNumber(1, 64),
    )
    .option('--fresh', 'review again what an earlier run has reviewed')
    .action((options: ReplayOptions) =>
      run(async (context) => (await import('../replay/run.js')).runReplay(options, context)),
    );
}

function dollars(value: string): number {
  if (/^\$?(?:\d+|\d*\.\d+)$/.test(value)) return Number(value.replace('$', ''));
  throw new InvalidArgumentError('Use a number of dollars, such as 5 or 0.50.');
}
