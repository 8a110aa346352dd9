import type { Command } from 'commander';
import type { ServeFlags } from '../serve/run.js';
import { choiceOption, newCommand, type Run } from '../context.js';

export function serveCommand(run: Run): Command {
  return newCommand('serve', 'run the service; if no host is configured, it first registers a GitHub App', [
    'diffjury serve',
    'diffjury serve --role worker --dotenv /etc/diffjury.env',
  ])
    .addOption(
      choiceOption('--role <role>', 'take webhooks, do the reviews, or both', [
        'all',
        'web',
        'worker',
      ]).default('all'),
    )
    .option('--no-model', 'run the analyzers alone')
    .action((flags: ServeFlags) =>
      run(async (context) => (await import('../serve/run.js')).runServe(flags, context)),
    );
}
