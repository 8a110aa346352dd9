import { unique } from '../../domain/collections.js';
import type { Snapshot } from '../../domain/snapshot.js';
import { isTestPath } from '../paths.js';
import { detectFamily, findTaggedLanguage } from '../syntax/languages.js';
import { findCallsByName } from './by-name.js';
import { findCalls } from './calls.js';
import { findCandidates, withinBytes } from './candidates.js';
import { Modules } from './modules.js';
import { Names } from './names.js';
import type { Call, Definition } from './outline/outline.js';
import { type Outlines, type SourceFile, type Unread, wasRead } from './outlines.js';

import type { Target } from './targets.js';

/** It counts cached files too, so that a change has the same reach whatever was reviewed before it. */
const NEIGHBOUR_BYTES = 768 * 1024;

export interface Wanted {
  /** All their callers matter. */
  callees: readonly Target[];
  /** Only tests that call these matter. */
  underTest: readonly Target[];
  /** Files of the head that are already read. */
  known: readonly SourceFile[];
}

/** The part of a repository that may call some definitions: found by name, then parsed up to a limit. */
export class Neighbourhood {
  private readonly files: Map<string, SourceFile>;
  private readonly names: Names;

  private constructor(
    private readonly candidates: Map<Definition, string[]>,
    files: SourceFile[],
    modules: Modules,
    readonly unread: Unread[],
    /** Files that name a callee, and did not fit the limit. */
    readonly leftOut: string[],
  ) {
    this.files = new Map(files.map((file) => [file.path, file]));
    this.names = new Names(files, modules);
  }

  static async read(
    { callees, underTest, known }: Wanted,
    snapshot: Snapshot,
    outlines: Outlines,
  ): Promise<Neighbourhood> {
    const candidates = await findCandidates([...callees, ...underTest], snapshot);
    const knownPaths = new Set(known.map(({ path }) => path));
    const unknown = ({ definition }: Target): string[] =>
      candidates.get(definition)?.filter((path) => !knownPaths.has(path)) ?? [];
    const inProduct = (target: Target): string[] => unknown(target).filter((path) => !isTestPath(path));
    const isByName = ({ home }: Target): boolean => findTaggedLanguage(home.path) !== undefined;
    // Some of a name's files are of no use without the rest, so these do not take turns.
    const byName = callees
      .filter(isByName)
      .map(inProduct)
      .sort((a, b) => a.length - b.length);
    const product = [...callees.filter((target) => !isByName(target)).map(inProduct), byName.flat()];
    const tests = [...callees, ...underTest].map((target) => unknown(target).filter(isTestPath));

    // Callers in the product are what a reviewer needs most, so tests get the bytes that they leave.
    const chosen = await withinBytes([product, tests], NEIGHBOUR_BYTES, snapshot);
    const read = await Promise.all(chosen.map((path) => outlines.read(snapshot, path)));
    const taken = new Set(chosen);
    return new Neighbourhood(
      candidates,
      [...known, ...read.filter(wasRead)],
      await Modules.of(
        snapshot,
        callees.some(({ home }) => detectFamily(home.path) === 'go'),
      ),
      read.filter((file) => 'problem' in file),
      unique(product.flat()).filter((path) => !taken.has(path)),
    );
  }

  findCandidates({ definition }: Target): string[] {
    return this.candidates.get(definition) ?? [];
  }

  /** Undefined if the file was not read. */
  findCalls(target: Target, path: string): Call[] | undefined {
    const file = this.files.get(path);
    if (!file) return undefined;
    if (!findTaggedLanguage(target.home.path)) return findCalls(target, file, this.names);
    const isFullyRead = this.candidates
      .get(target.definition)
      ?.every((other) => this.files.has(other) || isTestPath(other));
    return isFullyRead ? findCallsByName(target, file, this.names) : [];
  }
}
