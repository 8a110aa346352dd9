import type { Command } from 'commander';
import { type ConfigOptions, FORMATS } from '../config/options.js';
import { choiceOption, newCommand, type Run } from '../context.js';

export function configCommand(run: Run): Command {
  return newCommand('config', 'show the settings that hold for a repository, and where each came from', [
    'diffjury config',
    'diffjury config https://github.com/acme/shop --format json',
  ])
    .argument('[url]', 'the address of a repository, or of one of its pull requests')
    .option('--repo <dir>', 'the repository (default: the current folder)')
    .option('--base <ref>', 'read the settings from this ref (default: the default branch)')
    .addOption(choiceOption('--format <format>', 'what to print', FORMATS).default('text'))
    .action((url: string | undefined, options: ConfigOptions) =>
      run(async (context) => (await import('../config/run.js')).runConfig(url, options, context)),
    );
}
