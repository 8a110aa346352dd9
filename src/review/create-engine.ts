import { createExternalTools } from '../agent/mcp/external-tools.js';
import { PROVIDERS } from '../agent/providers/registry.js';
import type { AnalysisProcess } from '../analysis/process/analysis-process.js';
import { createToolkit } from '../analysis/toolkit.js';
import type { EngineSettings } from '../config/engine-settings.js';
import type { Agent } from '../domain/agent.js';
import type { Logger } from '../domain/logger.js';
import type { Environment } from '../git/git.js';
import type { Engine } from './engine.js';
import { PromptLibrary } from './prompt-library.js';

export interface OpenEngine extends Engine {
  /** Saves a first review the wait for the provider's SDK. It never rejects: that review would report a failure. */
  loadProvider(): Promise<void>;
  /** Ends the child processes and connections that reviews have started. */
  close(): Promise<void>;
}

export async function createEngine(
  settings: EngineSettings,
  env: Environment,
  log: Logger,
  analysis?: AnalysisProcess,
): Promise<OpenEngine> {
  const { operator, endpoint } = settings;
  const toolkit = createToolkit(analysis);
  const external = createExternalTools(operator.mcp_servers, env, log);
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
    async loadProvider() {
      await Promise.allSettled([endpoint && PROVIDERS[endpoint.api]()]);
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
