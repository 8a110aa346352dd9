import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { explainUnpriced } from '../agent/catalog.js';
import { strictObject } from '../agent/findings-format.js';
import { MemoryLedger } from '../agent/memory-ledger.js';
import { ModelAgent } from '../agent/model-agent.js';
import type { OperatorConfig } from '../config/operator.js';
import { type Endpoint, locateModel } from '../config/providers/endpoint.js';
import type { Provider } from '../config/providers/provider.js';
import type { AnswerFormat, Model, Tool } from '../domain/agent.js';
import { fail, ok, type Diagnosis, warn } from '../domain/diagnosis.js';
import { ReviewFailure } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { RecordedJob } from '../review/job.js';

const ROLE = 'doctor';
/** About the prompt of a full shard. The whole of a large window would cost too much to try. */
const PROBE_TOKENS = 12_000;

const FORMAT: AnswerFormat<string> = {
  name: 'answer',
  schema: strictObject({ answer: { type: 'string' } }),
  read(json) {
    const answer = z.object({ answer: z.string() }).safeParse(json).data?.answer;
    if (answer === undefined) throw new Error('expected {"answer": "..."}');
    return answer;
  },
};

const API_NAMES: Record<Provider['api'], string> = {
  responses: 'the Responses API',
  chat: 'the Chat Completions API',
  anthropic: "Anthropic's Messages API",
  azure: 'Azure OpenAI',
  bedrock: 'Amazon Bedrock',
};

/** Makes real calls: one with a tool, and one with a long prompt. */
export async function checkModel(
  name: string,
  endpoint: Endpoint,
  operator: OperatorConfig,
  signal: AbortSignal,
): Promise<Diagnosis[]> {
  // A fallback would hide the fault.
  const agent = new ModelAgent(endpoint, { ...operator, fallback_model: undefined });
  const job = new RecordedJob(ROLE, { signal, ledger: new MemoryLedger(operator.budget) });
  const ask = (shared: string, task: string, tools: Tool[]): Promise<string> => {
    const prompt = {
      rules: 'Reply with JSON alone: {"answer": "..."}.',
      shared,
      task,
      sharedWithOthers: false,
    };
    return agent.ask({ role: ROLE, model: name, prompt, format: FORMAT, tools, rounds: 3 }, job);
  };
  const named = agent.describe(name);
  const { contextWindow } = named;
  const tokens = Math.min(PROBE_TOKENS, Math.floor(contextWindow * LIMITS.windowShare));
  const { api } = locateModel(name, endpoint, operator).provider;
  const label = randomUUID().slice(0, 8);
  let answer: string;
  try {
    answer = await ask('This is a test of tools.', 'Call read_label, and answer with the label.', [
      labelTool(label),
    ]);
    await ask(
      'This line is only here to fill the window.\n'.repeat(tokens / 12),
      'Answer with the word yes.',
      [],
    );
  } catch (error) {
    if (!(error instanceof ReviewFailure)) throw error;
    return [fail(`It does not work: ${error.message}.`)];
  }

  return [
    ok(`It answers through ${API_NAMES[api]}.`),
    agent.getQuirks(name).has('no json_schema')
      ? warn(
          'The server has no structured output, so more answers will need mending. Use one that takes a JSON Schema.',
        )
      : ok('The server takes a JSON Schema.'),
    answer.includes(label)
      ? ok('It uses tools.')
      : warn(
          'It did not use a tool, so it will see only the diff. Use a model with function calling (in llama.cpp, with --jinja).',
        ),
    job.incomplete
      ? fail(`Its window is too small: ${job.incomplete}.`)
      : ok(
          `It read a long prompt whole. Its window is taken to be ${contextWindow.toLocaleString('en-US')} tokens.`,
        ),
    checkPrice(named, agent.describe(name)),
  ];
}

/** `answered` is the model as its replies have shown it to be. */
function checkPrice(named: Model, answered: Model): Diagnosis {
  const { name, price } = answered;
  if (!price) return warn(explainUnpriced(name));
  const rates = `$${price.input} for a million tokens in, and $${price.output} for a million out`;
  if (named.price) return ok(`It costs ${rates}.`);
  return warn(
    `It costs ${rates}, but only its replies show that, so the dollar caps cannot hold for the first calls of each process. Set models.${name}.usd_per_million_tokens.`,
  );
}

function labelTool(label: string): Tool {
  return {
    name: 'read_label',
    description: 'Gives the label.',
    parameters: strictObject({}),
    call: () => Promise.resolve(`The label is ${label}.`),
  };
}
