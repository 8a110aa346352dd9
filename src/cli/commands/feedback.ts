import type { Command } from 'commander';
import { choiceOption, newCommand, type Run, wholeNumber } from '../context.js';
import { type FeedbackOptions, FORMATS } from '../feedback/options.js';

export function feedbackCommand(run: Run): Command {
  const what =
    'the figures as text or json, each decision as jsonl, cases for eval, what has been learned, or the audit log';
  return newCommand('feedback', "show how useful maintainers have found the service's reviews", [
    'diffjury feedback --days 30',
    'diffjury feedback --repository acme/shop --format cases > shop.jsonl',
  ])
    .option('--repository <owner/name>', 'only this repository')
    .option('--days <n>', 'only the last n days', wholeNumber(1, 3650))
    .addOption(choiceOption('--format <format>', what, FORMATS).default('text'))
    .action((options: FeedbackOptions) =>
      run(async (context) => (await import('../feedback/run.js')).runFeedback(options, context)),
    );
}
