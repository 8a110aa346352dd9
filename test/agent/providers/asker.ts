import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findingsFormat, strictObject } from '../../../src/agent/findings-format.js';
import { MemoryLedger } from '../../../src/agent/memory-ledger.js';
import { ModelAgent } from '../../../src/agent/model-agent.js';
import { type EngineSettings, readEngineSettings } from '../../../src/config/engine-settings.js';
import { Variables } from '../../../src/config/variables.js';
import type { Question, Tool } from '../../../src/domain/agent.js';
import type { Claim } from '../../../src/domain/finding.js';
import type { TraceEvent } from '../../../src/domain/trace.js';
import type { Environment } from '../../../src/git/git.js';
import { RecordedJob } from '../../../src/review/job.js';

export const READ_FILE: Tool = {
  name: 'read_file',
  description: 'Reads a file.',
  parameters: strictObject({ path: { type: 'string' } }),
  call: (input) => Promise.resolve(`The text of ${(input as { path: string }).path}.`),
};

export interface Asked {
  claims?: Claim[];
  failure?: string;
  notices: string[];
  /** The model calls, as the review's trace has them. */
  trace: TraceEvent[];
}

export type Ask = (changes?: Partial<Question<never>>, signal?: AbortSignal) => Promise<Asked>;

/** Reads settings as the programs do, with `operator` in a real file. Throws what they would print. */
export function readSettings(env: Environment, operator: object = {}, wantsModel = true): EngineSettings {
  const dir = mkdtempSync(join(tmpdir(), 'diffjury-operator-'));
  try {
    writeFileSync(join(dir, 'operator.yml'), JSON.stringify(operator));
    const variables = new Variables({ ...env, DIFFJURY_CONFIG: join(dir, 'operator.yml') });
    const settings = readEngineSettings(variables, wantsModel);
    variables.check();
    return settings;
  } finally {
    rmSync(dir, { recursive: true });
  }
}

/** Puts a reviewer's question to one agent, any number of times, with no repository behind it. */
export function createAsker(env: Environment, config: object = {}): Ask {
  const { endpoint, operator } = readSettings(env, config);
  if (!endpoint) throw new Error('These settings name no model.');
  const agent = new ModelAgent(endpoint, operator);
  return async ({ role = 'correctness', ...changes } = {}, signal = new AbortController().signal) => {
    const job = new RecordedJob(role, { signal, ledger: new MemoryLedger(operator.budget) });
    const question = {
      role,
      model: agent.modelFor(role, 'large').name,
      prompt: {
        rules: 'Answer in JSON.',
        shared: 'The diff.',
        task: `Review ${role}.`,
        sharedWithOthers: true,
      },
      tools: [READ_FILE],
      rounds: 3,
      ...changes,
      format: findingsFormat({ name: role, categories: ['correctness'] }),
    };
    const outcome = await agent.ask(question, job).then(
      ({ claims }) => ({ claims }),
      (error: unknown) => ({ failure: job.describeCause(error) }),
    );
    return { ...outcome, notices: job.notices, trace: job.trace.filter(({ kind }) => kind === 'model') };
  };
}
