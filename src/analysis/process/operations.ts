import type { Syntax } from '../syntax/parser.js';

export const TOO_DEEP = 'it is nested too deeply';

/**
 * What the analysis process can do. An operation takes plain data and gives plain data; a `ReviewFailure`
 * that it throws reaches the caller with its message. Each is imported when it is first asked for.
 */
export const OPERATIONS = {
  parses: async () => (await import('../syntax/parses.js')).parses,
  outline: async () => (await import('../symbols/outline/read.js')).readOutline,
  rules: async () => (await import('../rules/apply.js')).applyRules,
  oxlint: async () => (await import('../linters/oxlint-native.js')).checkScript,
  ruff: async () => (await import('../linters/ruff-wasm.js')).checkPython,
  workflow: async () => (await import('../linters/workflow-checks.js')).checkWorkflow,
} satisfies Record<string, () => Promise<(input: never, syntax: Syntax) => unknown>>;

export type OperationName = keyof typeof OPERATIONS;

type Operation<Name extends OperationName> = Awaited<ReturnType<(typeof OPERATIONS)[Name]>>;
export type OperationInput<Name extends OperationName> = Parameters<Operation<Name>>[0];
export type OperationOutput<Name extends OperationName> = Awaited<ReturnType<Operation<Name>>>;

export interface Request {
  name: OperationName;
  input: unknown;
}

/** `broken` says that the failure may have left a wasm instance unfit for the next request. */
export type Outcome = { output: unknown } | { failure: string; broken: boolean };

export type Reply = Outcome & { rssBytes: number };
