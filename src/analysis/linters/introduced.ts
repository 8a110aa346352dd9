import { mapToHeadLine } from '../../domain/change.js';
import { groupBy } from '../../domain/collections.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Side } from '../../domain/finding.js';
import { squeeze } from '../../domain/text.js';
import type { Diagnostic } from './linter.js';

/**
 * The head's diagnostics that the base does not have. Each of the base's accounts for one of the head's:
 * first where its line stayed, then where its line moved to, then in what replaced its line.
 */
export function introduced<D extends Diagnostic>(file: FileChange, found: Record<Side, D[]>): D[] {
  const text = (side: Side, line: number): string => squeeze(file[side].lines[line - 1] ?? '');
  const place = (side: Side, line: number): string => {
    const edit = file.edits.findIndex(
      ({ [side]: span }) => line > span.offset && line <= span.offset + span.count,
    );
    return edit >= 0 ? `edit ${edit}` : `line ${side === 'head' ? line : mapToHeadLine(file.edits, line)}`;
  };

  let { base, head } = found;
  for (const traits of [[place, text], [text], [place]]) {
    const toKey = (side: Side, { code, message, line }: D): string =>
      // Some messages cite line numbers, which move.
      [code, message.replace(/\d+/g, ''), ...traits.map((trait) => trait(side, line))].join('\n');
    const known = groupBy(base, (diagnostic) => toKey('base', diagnostic));
    head = head.filter((diagnostic) => !known.get(toKey('head', diagnostic))?.pop());
    base = [...known.values()].flat();
  }
  return head;
}
