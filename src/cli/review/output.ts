import { toReport } from '../../domain/groups.js';
import { renderSarif } from '../../render/sarif.js';
import { renderMarkdown } from '../../render/summary.js';
import { renderText } from '../../render/terminal.js';
import { traceText } from '../../render/trace.js';
import type { Reviewed } from '../../review/in-process.js';
import type { Context } from '../context.js';
import type { ReviewOptions } from './options.js';

export function printReview(
  { review, files }: Reviewed,
  options: ReviewOptions,
  { stdout, stderr, env }: Context,
): void {
  const report = toReport(review);
  const formats: Record<ReviewOptions['format'], () => string> = {
    text: () =>
      renderText(
        report,
        ({ file_path, side }) => files.get(file_path)?.[side].lines ?? [],
        Boolean(stdout.isTTY) && !env.NO_COLOR,
      ),
    markdown: () => renderMarkdown(report),
    json: () => `${JSON.stringify(report, undefined, 2)}\n`,
    sarif: () => renderSarif(review, files),
  };
  if (options.verbose) stderr.write(traceText(review));
  stdout.write(formats[options.format]());
}
