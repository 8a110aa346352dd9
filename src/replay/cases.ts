import type { Case } from '../eval/cases.js';
import { type Commit, shorten } from './history.js';
import type { LaterFixes } from './later-fixes.js';

/** A case for each change that was fixed later. The others are not known to be clean, so they make none. */
export function toCases(changes: readonly Commit[], { byChange }: LaterFixes, repo: string): Case[] {
  return changes.flatMap(({ sha, parent, title }) => {
    const labels = (byChange.get(sha) ?? []).flatMap((fix) =>
      fix.places.map((place) => ({ ...place, description: `Fixed in ${shorten(fix.commit)}: ${fix.title}` })),
    );
    return labels.length > 0 ? [{ id: sha.slice(0, 12), repo, base: parent, head: sha, title, labels }] : [];
  });
}
