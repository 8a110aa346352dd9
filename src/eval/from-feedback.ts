import { groupBy } from '../domain/collections.js';
import { type FeedbackEntry, isUseful } from '../pull/learning/feedback-entries.js';
import type { Case, Label, SilentPlace } from './cases.js';

/** A case for each commit on which a team decided something. Findings on removed lines have no line of the head. */
export function casesFrom(repository: string, entries: readonly FeedbackEntry[]): Case[] {
  const onHead = entries.filter(
    (entry) => entry.base !== entry.head && (entry.kind === 'missed' || entry.side === 'head'),
  );
  return [
    ...groupBy(
      onHead,
      ({ pull, base, head }) => `${repository}#${pull}@${base.slice(0, 7)}..${head.slice(0, 7)}`,
    ),
  ]
    .map(([id, group]) => {
      const [{ base, head }] = group;
      return {
        id,
        repo: repository,
        base,
        head,
        title: '',
        labels: group.flatMap(toLabels),
        silent: group.flatMap(toSilentPlaces),
      };
    })
    .filter(({ labels, silent }) => labels.length + silent.length > 0);
}

function toLabels(entry: FeedbackEntry): Label[] {
  const { file_path, description } = entry;
  if (entry.kind === 'missed') return [{ file_path, line_start: entry.line, description }];
  const { line_start, line_end, category } = entry;
  return isUseful(entry) ? [{ file_path, line_start, line_end, category, description }] : [];
}

function toSilentPlaces(entry: FeedbackEntry): SilentPlace[] {
  if (entry.kind !== 'finding' || entry.state !== 'false_positive') return [];
  const { file_path, line_start, line_end, category, description } = entry;
  return [{ file_path, line_start, line_end, category, description }];
}
