import { z } from 'zod';
import type { Environment } from '../git/git.js';
import type { LocalRange } from '../git/local.js';
import type { Engine } from '../review/engine.js';

/** What a server was started for. No argument of a tool can change it. */
export interface Scope {
  /** An absolute path. */
  repo: string;
  env: Environment;
  engine: Engine;
}

export interface Call extends Scope {
  /** Aborts when the client cancels, or goes away. */
  signal: AbortSignal;
  /** Tells the client what the call is waiting for. */
  progress: (status: string) => void;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: Output;
  /** Whether it sends code to the model, which costs money. */
  callsModel: boolean;
  /** Whether it asks a code host. */
  readsHost?: boolean;
  run(input: z.output<Input>, call: Call): Promise<z.input<Output>>;
}

/** Strict, so that a call which names another repository is refused, and not answered for this one. */
export const rangeInput = z.strictObject({
  base: z
    .string()
    .trim()
    .optional()
    .describe('Compare from the merge base with this ref. Default: the default branch.'),
  head: z
    .string()
    .trim()
    .optional()
    .describe('Compare up to this commit. Default: the working tree, new files included.'),
  staged: z.boolean().optional().describe('Take only what is staged, in place of the working tree.'),
});

/** Models often fill an optional argument with an empty string. */
export function readRange({ base, head, staged }: z.output<typeof rangeInput>, { repo }: Scope): LocalRange {
  return { repo, base: base || undefined, head: head || undefined, staged };
}
