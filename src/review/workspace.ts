import { Toolbox } from '../agent/tools/toolbox.js';
import { type Guidance, loadGuidance } from '../config/instructions.js';
import type { LoadedConfig } from '../config/load-config.js';
import { indexPathSettings, type PathSettings } from '../config/path-settings.js';
import type { RepositoryConfig } from '../config/repository.js';
import type { Intent } from '../domain/change.js';
import type { Change, FileChange } from '../domain/file-change.js';
import type { Claim } from '../domain/finding.js';
import type { Lesson } from '../domain/lesson.js';
import type { Comparison, ReadableComparison } from '../domain/snapshot.js';
import { Analyses } from './analyses.js';
import { readChange } from './change/read-change.js';
import type { Engine } from './engine.js';
import { type Reviewer, reviewersFor } from './reviewers.js';
import { buildScreen, type Screen, screenChange, screenComparison } from './screen.js';
import { describeUnknownNames } from './unknown-names.js';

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

/** A change, with every changed file in which a finding may stand, by path. Some of those were only scanned. */
interface ChangedFiles {
  change: Change;
  files: ReadonlyMap<string, FileChange>;
}

/**
 * One review's change, and what governs it, read into this process. Its code, guidance and lessons have passed
 * the screen, so a prompt or a tool may use any of them.
 */
export interface Workspace extends ChangedFiles {
  engine: Engine;
  assignment: Assignment;
  config: RepositoryConfig;
  settingsFor: (path: string) => PathSettings;
  comparison: ReadableComparison;
  screen: Screen;
  /** With what the screen hides. It is for analysis, the report and tracking, and never for a model. */
  whole: ChangedFiles & { comparison: Comparison };
  guidance: Guidance;
  reviewers: Reviewer[];
  analyses: Analyses;
  /** What the analyzers find in these files, as far as a model may be told. */
  listClaims: (files: readonly FileChange[]) => Promise<Claim[]>;
  toolbox: Toolbox;
  /** What `ensurePartText` has written. */
  partTexts: Map<string, Promise<string>>;
  close(): Promise<void>;
}

export async function openWorkspace(
  unscreened: Comparison,
  assignment: Assignment,
  engine: Engine,
): Promise<Workspace> {
  const { config, repository, outsider, lessons, notices } = assignment;
  const reviewers = reviewersFor(config, engine);
  const [wholeChange, screen] = await Promise.all([
    readChange(unscreened, config.ignore, !config.floor),
    buildScreen(config.never_send, unscreened, { reviewers, analyzers: engine.analyzers }),
  ]);
  const change = screenChange(wholeChange, screen);
  const comparison = screenComparison(unscreened, screen);
  const reviewed = new Map(change.files.map((file) => [file.path, file]));
  const guidance = await loadGuidance(comparison.policy, config, [...reviewed.keys()]);
  const hidesPaths = config.never_send.length > 0;
  const external = engine.external.open({ repository, outsider, comparison: unscreened, hidesPaths });
  const analyses = new Analyses([...engine.analyzers, ...external.analyzers], wholeChange);
  const listClaims: Workspace['listClaims'] = async (files) =>
    (await analyses.claimsOn(files)).filter(screen.shows);
  const toolbox = new Toolbox(
    {
      comparison,
      files: reviewed,
      skills: guidance.skills,
      symbols: engine.symbols,
      analyze: (file) => listClaims([file]),
    },
    external,
  );
  return {
    engine,
    assignment: {
      ...assignment,
      lessons: lessons.filter(({ path }) => path === undefined || !screen.hides(path)),
      notices: [...notices, ...describeUnknownNames(config, engine.prompts, analyses.analyzers)],
    },
    config,
    settingsFor: indexPathSettings(config),
    comparison,
    ...indexFiles(change),
    screen,
    whole: { ...indexFiles(wholeChange), comparison: unscreened },
    guidance,
    reviewers,
    analyses,
    listClaims,
    toolbox,
    partTexts: new Map(),
    close: () => external.close(),
  };
}

function indexFiles(change: Change): ChangedFiles {
  return {
    change,
    files: new Map([...change.files, ...change.skippedTexts].map((file) => [file.path, file])),
  };
}
