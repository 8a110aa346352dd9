import { type EngineSettings, HOW_TO_NAME_A_MODEL } from '../config/engine-settings.js';
import type { Price } from '../domain/agent.js';
import { digest } from '../domain/digest.js';
import { UsageError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { BUILT_IN_REVIEWERS, OTHER_ROLES } from '../domain/reviewers.js';
import type { Environment } from '../git/git.js';
import { createEngine } from '../review/create-engine.js';
import type { Engine } from '../review/engine.js';
import { VERSION } from '../version.js';
import type { Settings } from './result.js';
import type { EvalSetup } from './run-case.js';
import { allowedTools } from './side-effects.js';

/** Which parts take part. One that the operator file has switched off stays off. */
export interface Switches {
  model: boolean;
  analyzers: boolean;
  verifier: boolean;
  tools: boolean;
  specialists: boolean;
  editor?: boolean;
  /** One prompt, and none of the parts but the model. */
  plain?: boolean;
  judge?: boolean;
  reverse?: boolean;
}

export interface OpenEvalSetup extends Omit<EvalSetup, 'repos' | 'signal'> {
  settings: Settings;
  largePrice: Price | undefined;
  close(): Promise<void>;
}

export function explainNoModel(asker: string): string {
  return `${asker} needs a model. ${HOW_TO_NAME_A_MODEL}`;
}

export async function openEvalSetup(
  { endpoint, operator, ownersFile }: EngineSettings,
  switches: Switches,
  env: Environment,
  log: Logger,
): Promise<OpenEvalSetup> {
  const reviewing = switches.model ? endpoint : undefined;
  const { plain = false, editor = true } = switches;
  if (switches.judge && !endpoint) throw new UsageError(explainNoModel('--judge'));
  if (plain && !reviewing) throw new UsageError(explainNoModel('--plain'));
  if (!reviewing && !switches.analyzers)
    throw new UsageError('With no model and --no-analyzers, nothing would review the changes.');

  const whole = await createEngine({ endpoint, operator, ownersFile }, env, log);
  const analyzers = !plain && switches.analyzers;
  const uses = {
    editor: !plain && editor && whole.uses.editor,
    verifier: !plain && switches.verifier && whole.uses.verifier,
    tools: !plain && switches.tools && whole.uses.tools,
    specialists: !plain && switches.specialists,
  };
  const engine: Engine = {
    ...whole,
    ...(!analyzers && withoutAnalyzers(whole)),
    agent: reviewing && whole.agent,
    uses,
  };
  const judge = switches.judge ? whole.agent : undefined;
  const prompts = plain
    ? ['plain']
    : ['common', 'custom', 'editor', ...Object.keys(BUILT_IN_REVIEWERS), ...OTHER_ROLES];
  return {
    engine,
    plain,
    judge,
    // Under no role, since the operator can give any role another model.
    largePrice: engine.agent?.modelFor('', 'large').price,
    allowedTools: uses.tools ? allowedTools(operator.mcp_servers) : new Set(),
    env,
    settings: {
      diffjury: VERSION,
      models: reviewing ? { large: reviewing.large, small: reviewing.small } : null,
      judge: judge?.modelFor('judge', 'large').name ?? null,
      plain,
      ...uses,
      analyzers,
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
