import type { EngineSettings } from '../config/engine-settings.js';
import { digest } from '../domain/digest.js';
import { UsageError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { BUILT_IN_REVIEWERS, OTHER_ROLES } from '../domain/reviewers.js';
import type { Environment } from '../git/git.js';
import { createEngine } from '../review/create-engine.js';
import type { Engine } from '../review/engine.js';
import { VERSION } from '../version.js';
import type { Settings } from './result.js';
import type { Rig } from './run-case.js';
import { allowedTools } from './side-effects.js';

/** Which parts take part. One that the operator file has switched off stays off. */
export interface Switches {
  model: boolean;
  analyzers: boolean;
  verifier: boolean;
  tools: boolean;
  specialists: boolean;
  judge?: boolean;
  reverse?: boolean;
}

export interface OpenRig extends Omit<Rig, 'repos' | 'signal'> {
  settings: Settings;
  close(): Promise<void>;
}

export async function openRig(
  { endpoint, operator }: EngineSettings,
  switches: Switches,
  env: Environment,
  log: Logger,
): Promise<OpenRig> {
  const reviewing = switches.model ? endpoint : undefined;
  if (switches.judge && !endpoint)
    throw new UsageError('--judge needs a model. Set OPENAI_API_KEY, or OPENAI_BASE_URL and DIFFJURY_MODEL.');
  if (!reviewing && !switches.analyzers)
    throw new UsageError('With no model and --no-analyzers, nothing would review the changes.');

  const whole = await createEngine({ endpoint, operator }, env, log);
  const uses = {
    editor: whole.uses.editor,
    verifier: switches.verifier && whole.uses.verifier,
    tools: switches.tools && whole.uses.tools,
    specialists: switches.specialists,
  };
  const engine: Engine = {
    ...whole,
    ...(!switches.analyzers && withoutAnalyzers(whole)),
    agent: reviewing && whole.agent,
    uses,
  };
  const judge = switches.judge ? whole.agent : undefined;
  const prompts = ['common', 'custom', ...Object.keys(BUILT_IN_REVIEWERS), ...OTHER_ROLES];
  return {
    engine,
    judge,
    allowedTools: uses.tools ? allowedTools(operator.mcp_servers) : new Set(),
    env,
    settings: {
      diffjury: VERSION,
      models: reviewing ? { large: reviewing.large, small: reviewing.small } : null,
      judge: judge?.modelFor('judge', 'large').name ?? null,
      ...uses,
      analyzers: switches.analyzers,
      reverse: switches.reverse ?? false,
      prompts: digest(
        prompts.map((name) => whole.prompts.text(name)),
        8,
      ),
      operator: digest(operator, 8),
    },
    close: () => whole.close(),
  };
}

/** The operator's servers can hold analyzers too. */
function withoutAnalyzers({ external }: Engine): Pick<Engine, 'analyzers' | 'external'> {
  return {
    analyzers: [],
    external: {
      open(subject) {
        const session = external.open(subject);
        return {
          analyzers: [],
          toolsFor: (role, notice) => session.toolsFor(role, notice),
          close: () => session.close(),
        };
      },
      close: () => external.close(),
    },
  };
}
