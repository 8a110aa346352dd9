import type { Command } from 'commander';
import type { Installation } from '../../domain/repository.js';
import { newCommand, type Run, wholeNumber } from '../context.js';
import type { DataOptions } from '../data/run.js';

export function dataCommand(run: Run): Command {
  const action =
    (name: 'listData' | 'exportData' | 'importData' | 'deleteData') =>
    (...args: unknown[]): Promise<void> => {
      const command = args.at(-1) as Command;
      const options = command.optsWithGlobals<DataOptions>();
      return run(async (context) =>
        (await import('../data/run.js'))[name](options, context, command.args[0]),
      );
    };
  return newCommand('data', 'list, export, import or delete what the service has stored', [
    'diffjury data export backup.jsonl',
  ])
    .addCommand(
      newCommand('list', 'list the repositories and their installations', ['diffjury data list']).action(
        action('listData'),
      ),
    )
    .addCommand(
      newCommand('export', 'write everything as JSON Lines', [
        'diffjury data export backup.jsonl',
        'diffjury data export | gzip > backup-$(date +%F).jsonl.gz',
      ])
        .argument('[file]', 'where to write it (default: standard output)')
        .action(action('exportData')),
    )
    .addCommand(
      newCommand('import', 'read an export, all of it or none, while the service is stopped', [
        'diffjury data import backup.jsonl',
      ])
        .argument('<file>', 'the export')
        .option('--replace', 'replace what is stored for the repositories in it')
        .action(action('importData')),
    )
    .addCommand(
      newCommand('delete', "delete a repository's or an installation's data and git cache", [
        'diffjury data delete --repository acme/shop',
        'diffjury data delete --installation 123456',
      ])
        .option('--repository <owner/name>', 'one repository')
        .option(
          '--installation <id>',
          'every repository of an installation, and its spending',
          parseInstallationOption,
        )
        .action(action('deleteData')),
    );
}

/** A GitHub installation has a number. Another host has a name, which `data list` shows. */
function parseInstallationOption(text: string): Installation {
  return /^[a-z]+\.[a-z0-9]+$/.test(text) ? text : wholeNumber(1, Number.MAX_SAFE_INTEGER)(text);
}
