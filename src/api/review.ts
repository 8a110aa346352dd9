import { pino } from 'pino';
import { z } from 'zod';
import { readEngineSettings } from '../config/engine-settings.js';
import { overlay, Variables } from '../config/variables.js';
import { UsageError } from '../domain/errors.js';
import { toReport } from '../domain/groups.js';
import type { Logger } from '../domain/logger.js';
import type { Report } from '../domain/report.js';
import { createEngine } from '../review/create-engine.js';
import { reviewLocalChange } from './local-review.js';

// The package ships this file's declarations, and those of domain/: its types may name nothing else.

export interface ReviewOptions {
  /** A folder of the repository. Default: the current folder. */
  repo?: string;
  /** Review from the merge base with this ref, whose configuration applies. Default: the default branch. */
  base?: string;
  /** Review up to this commit. Default: the working tree. */
  head?: string;
  /** Review what is staged. */
  staged?: boolean;
  /** False runs the analyzers alone, even if a model is configured. */
  model?: boolean;
  /** SARIF files with other tools' results, to merge in. */
  sarif?: readonly string[];
  /** Variables such as `OPENAI_API_KEY`, laid over the process's own. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Aborting ends the model calls in flight, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called once the jobs are planned, and as each ends. */
  onProgress?: (progress: { done: number; total: number; waitingFor: string[] }) => void;
  /** A pino logger, or one like it. Default: nothing is logged. */
  logger?: Logger;
}

// A caller without types gets no other warning that a misspelt option reviews the wrong change.
const optionsSchema = z
  .strictObject({
    repo: z.string().min(1),
    base: z.string().min(1),
    head: z.string().min(1),
    staged: z.boolean(),
    model: z.boolean(),
    sarif: z.array(z.string()),
    env: z.object({}).catchall(z.string().optional()),
    signal: z.instanceof(AbortSignal),
    onProgress: z.function(),
    logger: z.object({ child: z.function() }),
  } satisfies Record<keyof ReviewOptions, z.ZodType>)
  .partial();

/**
 * Reviews a change in a local repository, as `diffjury review` does. It rejects with a `UsageError` for bad
 * options or settings. A model that fails does not reject: the report's `status` says so.
 *
 * @example
 * const report = await review({ base: 'main' });
 */
export async function review(options: ReviewOptions = {}): Promise<Report> {
  const issues = optionsSchema.safeParse(options).error?.issues;
  if (issues) {
    const problems = issues.map(({ path, message }) => [...path, message].join(': '));
    throw new UsageError(`Fix the options of review(): ${problems.join('; ')}.`);
  }
  const { repo = '.', model = true, env, logger = pino({ enabled: false }), ...request } = options;
  const variables = new Variables(overlay(process.env, env ?? {}));
  const settings = readEngineSettings(variables, model);
  variables.check();

  const engine = await createEngine(settings, variables.env, logger);
  try {
    return toReport((await reviewLocalChange({ ...request, repo }, engine, variables.env)).review);
  } finally {
    await engine.close();
  }
}
