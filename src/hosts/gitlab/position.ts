import { parsePatch } from 'diff';
import { z } from 'zod';
import type { Side } from '../../domain/finding.js';

export const diffRefsSchema = z.object({ base_sha: z.string(), start_sha: z.string(), head_sha: z.string() });

/** The commits between which GitLab shows a merge request's diff. */
export type DiffRefs = z.output<typeof diffRefsSchema>;

export const fileDiffSchema = z.object({
  old_path: z.string(),
  new_path: z.string(),
  // Empty for a file that is too large to show.
  diff: z.string(),
});

export type FileDiff = z.output<typeof fileDiffSchema>;

interface Row {
  old_line?: number;
  new_line?: number;
}

export interface Position extends DiffRefs, Row, Omit<FileDiff, 'diff'> {
  position_type: 'text';
}

/** Where a thread on a line stands; undefined when the diff does not show that line. */
export function findPosition(
  { old_path, new_path, diff }: FileDiff,
  refs: DiffRefs,
  side: Side,
  line: number,
): Position | undefined {
  const row = parseRows(diff).find((each) => (side === 'head' ? each.new_line : each.old_line) === line);
  return row && { position_type: 'text', ...refs, old_path, new_path, ...row };
}

/** GitLab wants an added line's new number, a removed line's old one, and both of an unchanged line. */
function parseRows(diff: string): Row[] {
  return parsePatch(diff)
    .flatMap(({ hunks }) => hunks)
    .flatMap(({ oldStart, newStart, lines }) => {
      let [oldLine, newLine] = [oldStart, newStart];
      return lines
        .filter((text) => !text.startsWith('\\'))
        .map((text) => ({
          ...(!text.startsWith('+') && { old_line: oldLine++ }),
          ...(!text.startsWith('-') && { new_line: newLine++ }),
        }));
    });
}
