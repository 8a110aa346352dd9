import { basename, dirname } from 'node:path/posix';
import { unique } from '../../domain/collections.js';
import { compareText } from '../../domain/finding.js';
import type { Snapshot } from '../../domain/snapshot.js';
import { isGeneratedPath, isVendoredPath } from '../paths.js';
import { detectFamily, findTaggedLanguage, SOURCE_EXTENSIONS } from '../syntax/languages.js';
import { isDistinctive } from './by-name.js';
import { inOnePackage, modulePath, sharedFolders } from './modules.js';
import { wordsIn } from './names.js';
import type { Definition } from './outline/outline.js';
import type { Target } from './targets.js';

/**
 * For each target, the other files that may call it, the likeliest first. No file is read. A target that is
 * matched by name has no entry if its name is too common to go by.
 */
export async function findCandidates(
  targets: readonly Target[],
  snapshot: Snapshot,
): Promise<Map<Definition, string[]>> {
  const visible = targets.filter(({ definition, home }) =>
    findTaggedLanguage(home.path)
      ? isDistinctive(definition.name, 0)
      : !definition.hidden || detectFamily(home.path) === 'go',
  );
  const families = new Set(visible.map(({ home }) => detectFamily(home.path)));
  const mentions = await snapshot.mentions(
    unique(visible.flatMap((target) => [...listNames(target), ...listClues(target)])),
    SOURCE_EXTENSIONS.filter((extension) => families.has(detectFamily(`file${extension}`))),
  );
  return new Map(
    visible.flatMap((target): [Definition, string[]][] => {
      const { definition, home } = target;
      const hasClue = (path: string): boolean =>
        inOnePackage(path, home.path) || listClues(target).some((clue) => mentions.get(clue)?.has(path));
      const ranked = unique(listNames(target).flatMap((name) => [...(mentions.get(name) ?? [])]))
        .filter(
          (path) =>
            path !== home.path && detectFamily(path) === detectFamily(home.path) && isHandwritten(path),
        )
        .filter((path) => !definition.hidden || inOnePackage(path, home.path))
        .map((path) => ({ path, clue: hasClue(path), nearness: sharedFolders(path, home.path) }))
        .filter(({ clue }) => clue || !isCommon(definition))
        .sort(
          (a, b) => Number(b.clue) - Number(a.clue) || b.nearness - a.nearness || compareText(a.path, b.path),
        );
      if (findTaggedLanguage(home.path) && !isDistinctive(definition.name, ranked.length)) return [];
      return [[definition, ranked.map(({ path }) => path)]];
    }),
  );
}

/** Fills an allowance tier by tier. A tier's lists take turns, so that one popular name cannot use it all. */
export async function withinBytes(tiers: string[][][], bytes: number, snapshot: Snapshot): Promise<string[]> {
  const entries = await snapshot.entries();
  const inTurn = tiers.flatMap((lists) =>
    lists.flatMap((paths) => paths.map((path, turn) => ({ path, turn }))).sort((a, b) => a.turn - b.turn),
  );
  let left = bytes;
  return unique(inTurn.map(({ path }) => path)).filter((path) => {
    const size = entries.get(path)?.bytes ?? 0;
    if (size > left) return false;
    left -= size;
    return true;
  });
}

export function isHandwritten(path: string): boolean {
  return !isVendoredPath(path) && !isGeneratedPath(path) && !/\.min\.[cm]?js$/.test(path);
}

/** A default export is imported under any name, but always from its file. */
function listNames({ definition, home }: Target): string[] {
  return home.defaultExport === definition.name
    ? [definition.name, basename(modulePath(home.path))].filter(Boolean)
    : [definition.name];
}

/** Words that a caller is likely to hold besides the name: its class, or the module that it comes from. */
function listClues({ definition, home }: Target): string[] {
  const { owner } = definition;
  if (owner) return detectFamily(home.path) === 'go' ? [owner, `New${owner}`] : [owner];
  if (!isCommon(definition)) return [];
  return [basename(modulePath(home.path)), basename(dirname(`/${home.path}`))].filter(Boolean);
}

/** A name such as `get` or `run` stands in most files. */
function isCommon({ name, owner }: Definition): boolean {
  return wordsIn(name) < 2 && (owner !== undefined || !/^[A-Z]/.test(name));
}
