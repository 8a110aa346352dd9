import assert from 'node:assert/strict';
import { strictObject } from '../../src/agent/findings-format.js';
import type { ModelReply, ModelRequest, Turn } from '../../src/agent/providers/exchange.js';
import { connectProvider } from '../../src/agent/providers/registry.js';
import { createTransport } from '../../src/agent/providers/transport.js';
import type { Environment } from '../../src/git/git.js';
import { createAsker, readSettings } from '../../test/agent/providers/asker.js';
import { KEY, MODEL, WINDOW } from './servers.js';

const YES_OR_NO = strictObject({ answer: { type: 'string', enum: ['yes', 'no'] } });
const SHARED = 'The shop sells apples, pears and plums, and opens at nine.\n'.repeat(8);
const REQUEST: ModelRequest = {
  role: 'check',
  model: MODEL,
  prompt: { rules: 'Answer in JSON.', shared: SHARED, task: 'Does it sell pears?', sharedWithOthers: true },
  turns: [],
  format: { name: 'answer', schema: YES_OR_NO },
  tools: [],
  mustAnswer: true,
  maxOutputTokens: 60,
  reasoningEffort: undefined,
};

/** A model this small calls a tool only by copying. */
const EXAMPLES = [1, 2, 3].flatMap((): Turn[] => [
  { kind: 'assistant', text: '<tool_call>\n{"name": "vote", "arguments": {"answer": "yes"}}\n</tool_call>' },
  { kind: 'user', text: 'Vote.' },
]);

/** Sends one request through the provider that `env` names. */
async function send(env: Environment, changes: Partial<ModelRequest>): Promise<ModelReply> {
  const { endpoint } = readSettings(env);
  assert.ok(endpoint);
  const api = await connectProvider(endpoint, createTransport(300_000));
  return api({ ...REQUEST, ...changes }, new Set(), { signal: new AbortController().signal, headers: {} });
}

/** What must hold of every route, however little the model understands. */
export const CLAIMS: Record<string, (env: Environment) => Promise<void>> = {
  async 'an answer comes with its usage, and cached input counts as input'(env) {
    const [first, second] = [await send(env, {}), await send(env, {})];
    assert.notEqual(first.text, '');
    assert.ok((first.tokens?.input ?? 0) > SHARED.length / 6 && (first.tokens?.output ?? 0) > 0);
    assert.equal(second.tokens?.input, first.tokens?.input);
    assert.ok((second.tokens?.cached ?? 0) > SHARED.length / 6, JSON.stringify(second.tokens));
  },

  async 'an answer that runs out of room is seen to be cut off'(env) {
    assert.equal((await send(env, { maxOutputTokens: 2 })).ending, 'cut off');
  },

  async "a tool call is read, and its result reaches the model's prompt"(env) {
    const tools = [
      { name: 'vote', description: 'Votes.', parameters: YES_OR_NO, call: () => Promise.resolve('') },
    ];
    const prompt = { ...REQUEST.prompt, shared: 'Use the tool.', task: 'Vote.' };
    const first = await send(env, { prompt, tools, turns: EXAMPLES, mustAnswer: false });
    assert.equal(first.toolCalls[0]?.name, 'vote', JSON.stringify(first));
    const turns: Turn[] = [
      ...EXAMPLES,
      { kind: 'model', items: first.items },
      ...first.toolCalls.map((call): Turn => ({ kind: 'result', call, text: SHARED })),
      { kind: 'user', text: 'Answer now.' },
    ];
    const second = await send(env, { prompt, tools, turns });
    assert.ok((second.tokens?.input ?? 0) > (first.tokens?.input ?? 0) + SHARED.length / 6);
  },

  async 'a wrong key is turned down once, in words that name it'(env) {
    const wrong = Object.entries(env).map(([name, value]) => [name, value === KEY ? 'wrong-key' : value]);
    const { failure, trace } = await createAsker(Object.fromEntries(wrong) as Environment)();
    assert.match(failure ?? '', /rejected the API key.*_API_KEY/);
    assert.equal(trace.length, 1);
  },

  async 'a prompt beyond the window names the setting'(env) {
    const prompt = { ...REQUEST.prompt, shared: 'one two three '.repeat(WINDOW / 2) };
    assert.match((await createAsker(env)({ prompt })).failure ?? '', /context_window/);
  },
};
