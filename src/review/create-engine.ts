import { createExternalTools } from '../agent/mcp/external-tools.js';
import { PROVIDERS } from '../agent/providers/registry.js';
import type { ProcessLimits } from '../analysis/process/worker.js';
import { createToolkit } from '../analysis/toolkit.js';
import type { EngineSettings } from '../config/engine-settings.js';
import type { Agent } from '../domain/agent.js';
import type { Logger } from '../domain/logger.js';
import type { Environment } from '../git/git.js';
import type { Engine } from './engine.js';
import { PromptLibrary } from './prompt-library.js';

export interface OpenEngine extends Engine {
  /** Begins to load what a first review would wait for. Whatever fails here fails again there, and is reported. */
  warmUp(): void;
  /** Ends the child processes and connections that reviews have started. */
  close(): Promise<void>;
}

export async function createEngine(
  settings: EngineSettings,
  env: Environment,
  log: Logger,
  analysisLimits?: Partial<ProcessLimits>,
): Promise<OpenEngine> {
  const { operator, endpoint } = settings;
  const toolkit = createToolkit(analysisLimits);
  const external = createExternalTools(operator.mcp_servers, env, log);
  let warming: Promise<unknown> | undefined;
  return {
    agent: await createAgent(settings),
    modelHint: settings.modelHint,
    prompts: new PromptLibrary(),
    analyzers: toolkit.analyzers,
    symbols: toolkit.symbols,
    parses: toolkit.parses,
    external,
    budget: operator.budget,
    policy: operator.policy,
    ownersFile: settings.ownersFile,
    deadlineMs: operator.review_deadline_minutes * 60_000,
    cacheWaitMs: operator.calls.cache_wait_seconds * 1000,
    uses: { editor: operator.editor, verifier: operator.verifier, tools: operator.tools, specialists: true },
    warmUp() {
      warming ??= Promise.allSettled([toolkit.warmUp(), endpoint && PROVIDERS[endpoint.api]()]);
    },
    async close() {
      await Promise.all([toolkit.close(), external.close()]);
    },
  };
}

/** The model client is slow to load, and a review with no model does without it. */
async function createAgent({ endpoint, operator }: EngineSettings): Promise<Agent | undefined> {
  if (!endpoint) return undefined;
  const { ModelAgent } = await import('../agent/model-agent.js');
  return new ModelAgent(endpoint, operator);
}
