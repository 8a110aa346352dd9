import type { Command } from 'commander';
import { newCommand, type Run } from '../context.js';
import type { InitOptions } from '../init/run.js';

export function initCommand(run: Run): Command {
  return newCommand('init', 'write a short, commented .github/diffjury.yml', [
    'diffjury init',
    'diffjury init --schema',
  ])
    .option('--repo <dir>', 'the repository (default: the current folder)')
    .option('--schema', 'also write its JSON Schema beside it, for editors; an older one is replaced')
    .action((options: InitOptions) =>
      run(async (context) => (await import('../init/run.js')).runInit(options, context)),
    );
}
