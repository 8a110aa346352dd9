import type { Command } from 'commander';
import { warmUp } from '../../analysis/process/warm-up.js';
import { UsageError } from '../../domain/errors.js';
import { SEVERITIES } from '../../domain/finding.js';
import { choiceOption, newCommand, type Run, wholeNumber } from '../context.js';
import { FORMATS, type ReviewOptions } from '../review/options.js';

export function reviewCommand(run: Run): Command {
  return newCommand('review', 'review a change; by default this branch, uncommitted work included', [
    'diffjury review --base main',
    'diffjury review --staged --no-model --fail-on major',
    'diffjury review --format sarif > diffjury.sarif',
    'diffjury review https://github.com/acme/shop/pull/12 --post',
  ])
    .argument('[url]', 'the address of a pull request or a merge request')
    .option('--repo <dir>', 'the repository (default: the current folder)')
    .option('--base <ref>', 'review from the merge base with this ref (default: the default branch)')
    .option('--head <ref>', 'review up to this commit (default: the working tree)')
    .option('--staged', 'review what is staged')
    .addOption(choiceOption('--format <format>', 'what to print', FORMATS).default('text'))
    .addOption(
      choiceOption('--fail-on <severity>', 'exit with 1 if a finding is this severe', [
        ...SEVERITIES,
        'never',
      ]),
    )
    .option('--fail-on-risk <score>', 'exit with 1 if the risk score is this or more', wholeNumber(0, 100))
    .option(
      '--sarif <file>',
      "merge another tool's results; may be repeated",
      (file, files: string[]) => [...files, file],
      [],
    )
    .option('--post', 'with an address: post the review there')
    .option('--allow-outsider', 'with an address: let the models read a fork by someone with no write access')
    .option('--code-quality <file>', "with an address: also write GitLab's Code Quality report")
    .option('--no-model', 'run the analyzers alone')
    .option('--verbose', 'print the trace, and why findings were withheld')
    .action((url: string | undefined, options: ReviewOptions) =>
      run(async (context) => {
        if (url !== undefined)
          return (await import('../review/by-address.js')).reviewByAddress(url, options, context);
        if (options.post || options.codeQuality) {
          const flag = options.post ? '--post' : '--code-quality';
          throw new UsageError(`${flag} needs the address of a pull request: diffjury review URL ${flag}`);
        }
        // It starts on another core while the rest of the program loads.
        const analysis = new (await import('../../analysis/process/analysis-process.js')).AnalysisProcess();
        void warmUp(analysis);
        return (await import('../review/run.js')).runReview(options, context, analysis);
      }),
    );
}
