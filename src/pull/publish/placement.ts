import type { Dialect } from '../../domain/dialect.js';
import type { Finding, Place } from '../../domain/finding.js';
import { type Group, groupFindings } from '../../domain/groups.js';
import { listOpenFindings, type TrackedFinding, type Tracking } from '../../domain/tracking.js';
import { commentOn } from '../../render/finding.js';
import type { CommentableLines, InlineComment } from '../ports/conversation.js';

export function listUncommented({ findings, comments }: Tracking): TrackedFinding[] {
  const commented = new Set(comments.flatMap(({ findingIds }) => findingIds));
  return findings.filter(({ id }) => !commented.has(id));
}

/** Comments for the worst findings that the host's diff shows, up to the cap. A critical one always fits. */
export function placeComments(
  findings: readonly Finding[],
  tracking: Tracking,
  lines: ReadonlyMap<string, CommentableLines>,
  dialect: Dialect,
): InlineComment[] {
  const open = new Set(listOpenFindings(tracking).map(({ id }) => id));
  const inUse = tracking.comments.filter(
    ({ deleted, findingIds }) => !deleted && findingIds.some((id) => open.has(id)),
  );
  const room = tracking.rules.max_inline_comments - inUse.length;
  return groupFindings(findings)
    .flatMap((group) => commentFor(group, lines, dialect))
    .filter(({ isCritical }, index) => isCritical || index < room)
    .map(({ comment }) => comment);
}

/** The comment stands on the group's first occurrence that can take one. */
function commentFor(
  group: Group,
  lines: ReadonlyMap<string, CommentableLines>,
  dialect: Dialect,
): { comment: InlineComment; isCritical: boolean }[] {
  for (const lead of group) {
    const place = clamped(lead, lines.get(lead.file_path));
    if (!place) continue;
    const isWhole =
      lead.side === 'head' && place.line_start === lead.line_start && place.line_end === lead.line_end;
    const body = commentOn([lead, ...group.filter((other) => other !== lead)], isWhole, dialect);
    return [{ comment: { ...place, side: lead.side, body }, isCritical: group[0].severity === 'critical' }];
  }
  return [];
}

/** A comment's range must stay within one hunk. */
function clamped(
  { file_path, side, line_start, line_end }: Finding,
  lines: CommentableLines | undefined,
): Place | undefined {
  const hunk = lines?.[side].find(({ first, last }) => first <= line_end && line_start <= last);
  return (
    hunk && {
      file_path,
      line_start: Math.max(line_start, hunk.first),
      line_end: Math.min(line_end, hunk.last),
    }
  );
}
