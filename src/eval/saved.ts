import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import { readTextFile } from '../config/variables.js';
import { describeError, UsageError } from '../domain/errors.js';
import { type Grading, gradingSchema } from './grades.js';
import { resultSchema, type Settings, settingsSchema } from './result.js';
import { summarise } from './summary.js';

// The summary is not read back: it is always worked out from the results.
const evaluationSchema = z.object({
  version: z.literal(1),
  finished: z.boolean(),
  settings: settingsSchema,
  /** Where the cases and their repositories were, so that `compare` can pool. No `cases` means diffjury's own. */
  source: z.object({ cases: z.string().optional(), repos: z.string().optional() }).optional(),
  large_price: z.object({ input: z.number(), cached: z.number(), output: z.number() }).optional(),
  grading: gradingSchema.optional(),
  results: z.array(resultSchema),
});

const comparisonSchema = z.object({ pooled: z.boolean(), grading: gradingSchema.nullable() });

export type Evaluation = z.output<typeof evaluationSchema>;

/** `extra` goes before the grades and the results, which are long. */
export function toJson({ grading, results, ...head }: Evaluation, extra?: object): string {
  return `${JSON.stringify({ ...head, summary: summarise(results), ...extra, grading, results }, undefined, 2)}\n`;
}

/** Replaces the file in one step, so that an interruption leaves the old one whole. */
export function saveText(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text);
    renameSync(draft, path);
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${describeError(error)}.`);
  }
}

function loadJson<Saved>(path: string, schema: z.ZodType<Saved>, kind: string): Saved {
  if (!existsSync(path)) throw new UsageError(`The file ${path} does not exist.`);
  try {
    return schema.parse(JSON.parse(readTextFile(path)));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${z.core.toDotPath(issue.path)}: ${issue.message}` : describeError(error);
    throw new UsageError(`${path} is not a saved ${kind} (${cause}). Name another file.`);
  }
}

export function loadFinished(path: string): Evaluation {
  const evaluation = loadJson(path, evaluationSchema, 'evaluation');
  if (evaluation.finished) return evaluation;
  throw new UsageError(`${path} holds an unfinished evaluation. Finish it with --resume first.`);
}

/** The pooled grades in `path`, if any. It throws if the file is not a comparison, and so must not be replaced. */
export function loadPool(path: string): Grading | undefined {
  return existsSync(path) ? (loadJson(path, comparisonSchema, 'comparison').grading ?? undefined) : undefined;
}

/** The evaluation in `path` to go on from. Only a finished one may be overwritten with a new one. */
export function loadToResume(path: string, settings: Settings, resume: boolean): Evaluation | undefined {
  if (!existsSync(path)) return undefined;
  const saved = loadJson(path, evaluationSchema, 'evaluation');
  if (!resume) {
    if (saved.finished || saved.results.length === 0) return undefined;
    throw new UsageError(`${path} holds an unfinished evaluation. Add --resume, or delete it.`);
  }
  const changed = settingsChanged(saved.settings, settings);
  if (changed.length === 0) return saved;
  throw new UsageError(
    `${path} was made with other settings (${changed.join(', ')}). Restore them, or name another file.`,
  );
}

export function settingsChanged(before: Settings, after: Settings): string[] {
  return settingsSchema
    .keyof()
    .options.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
}
