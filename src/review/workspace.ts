import { Toolbox } from '../agent/tools/toolbox.js';
import { type Guidance, loadGuidance } from '../config/instructions.js';
import type { LoadedConfig } from '../config/load-config.js';
import type { RepositoryConfig } from '../config/repository.js';
import type { Intent } from '../domain/change.js';
import type { Change, FileChange } from '../domain/file-change.js';
import type { Lesson } from '../domain/lesson.js';
import type { Comparison } from '../domain/snapshot.js';
import { Analyses } from './analyses.js';
import { readChange } from './change/read-change.js';
import type { Engine } from './engine.js';
import { type Reviewer, reviewersFor } from './reviewers.js';

/** Everything about one review but its code. It is plain data, so that any worker can be handed it. */
export interface Assignment extends LoadedConfig {
  /** `owner/name`, where it is known. */
  repository: string | undefined;
  intent: Intent;
  lessons: Lesson[];
  outsider: boolean;
  /** Why no model may read this change, though one is configured. */
  modelsWithheld?: string;
}

/** One review's change, and what governs it, read into this process. */
export interface Workspace {
  engine: Engine;
  assignment: Assignment;
  config: RepositoryConfig;
  comparison: Comparison;
  change: Change;
  /** Every changed file in which a finding may stand, by path. Some were only scanned. */
  files: ReadonlyMap<string, FileChange>;
  guidance: Guidance;
  reviewers: Reviewer[];
  analyses: Analyses;
  toolbox: Toolbox;
  close(): Promise<void>;
}

export async function openWorkspace(
  comparison: Comparison,
  assignment: Assignment,
  engine: Engine,
): Promise<Workspace> {
  const { config, repository, outsider } = assignment;
  const change = await readChange(comparison, config.ignore, !config.floor);
  const reviewed = new Map(change.files.map((file) => [file.path, file]));
  const files = new Map([...reviewed, ...change.skippedTexts.map((file) => [file.path, file] as const)]);
  const guidance = await loadGuidance(comparison.policy, config, [...reviewed.keys()]);
  const external = engine.external.open({ repository, outsider, comparison });
  const analyses = new Analyses([...engine.analyzers, ...external.analyzers], change);
  const toolbox = new Toolbox(
    {
      comparison,
      files: reviewed,
      skills: guidance.skills,
      symbols: engine.symbols,
      analyze: (file) => analyses.claimsOn([file]),
    },
    external,
  );
  const reviewers = reviewersFor(config, engine);
  return {
    engine,
    assignment,
    config,
    comparison,
    change,
    files,
    guidance,
    reviewers,
    analyses,
    toolbox,
    close: () => external.close(),
  };
}
