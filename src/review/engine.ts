import type { TextFile } from '../config/default-branch-files.js';
import type { Policy } from '../config/policy.js';
import type { Agent } from '../domain/agent.js';
import type { Analyzer } from '../domain/analyzer.js';
import type { Budget } from '../domain/budget.js';
import type { ExternalTools } from '../domain/external-tools.js';
import type { SymbolGraph, SyntaxCheck } from '../domain/symbols.js';
import type { PromptLibrary } from './prompt-library.js';

/** What the stages work with. One lasts as long as its process. */
export interface Engine {
  /** Undefined when no model is configured. */
  agent: Agent | undefined;
  /** With no agent, how to have one. */
  modelHint?: string;
  prompts: PromptLibrary;
  analyzers: readonly Analyzer[];
  symbols: SymbolGraph;
  parses: SyntaxCheck;
  external: ExternalTools;
  budget: Budget;
  policy: Policy;
  /** Stands in for the owner's settings where a repository is on no host. */
  ownersFile?: TextFile;
  deadlineMs: number;
  /** The longest that a job waits for another to have their shared prompt cached. */
  cacheWaitMs: number;
  /** Parts that can be left out, so that their worth can be measured. */
  uses: { editor: boolean; verifier: boolean; tools: boolean; specialists: boolean };
}
