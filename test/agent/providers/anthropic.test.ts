import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { callsTool, filler, inTurn, lines, SKIPS_FIRST } from '../../review/orders.js';
import { type ModelCall, ModelStandIn, type Reply, type Script } from '../../stand-ins/model/index.js';
import { type Ask, createAsker, READ_FILE } from './asker.js';

const FOUND: Reply = { findings: [SKIPS_FIRST] };
const READS = callsTool('read_file', { path: 'a' });
let model: ModelStandIn;

beforeAll(async () => {
  model = await ModelStandIn.start();
});
afterAll(() => model.stop());

function start(script: Script, operator?: object): Ask {
  Object.assign(model, { script, calls: [] });
  const env = { DIFFJURY_PROVIDER: 'anthropic', ANTHROPIC_BASE_URL: model.url, DIFFJURY_MODEL: 'claude' };
  return createAsker(env, operator);
}

function listMarked({ body }: ModelCall): unknown[] {
  const blocks = (body.messages as { content: Record<string, unknown>[] }[]).flatMap(
    ({ content }) => content,
  );
  return blocks.filter((block) => block.cache_control).map((block) => block.text ?? block.content);
}

const refusal = (message: string): Reply => ({
  status: 400,
  body: { type: 'error', error: { type: 'invalid_request_error', message } },
});

test('the cache is marked after the shared prefix, and at the end of a conversation that may go on', async () => {
  await start(inTurn(READS, READS, FOUND))();
  expect(model.calls.map(listMarked)).toEqual([
    ['The diff.', 'Review correctness.'],
    ['The diff.', 'The text of a.'],
    [],
  ]);
});

test('two roles send the same bytes up to the mark', async () => {
  const ask = start(() => FOUND);
  await Promise.all([ask({ role: 'security' }), ask({ role: 'test' })]);
  const [a, b] = model.calls.map(({ body, role }) => JSON.stringify(body).replace(`Review ${role}.`, ''));
  expect([a, model.calls.length]).toEqual([b, 2]);
});

test('a call that no other will read pays for no cache write', async () => {
  const prompt = { rules: 'JSON.', shared: 'The diff.', task: '', sharedWithOthers: false };
  await start(() => FOUND)({ prompt, tools: [], rounds: 1 });
  expect(model.calls.map(listMarked)).toEqual([[]]);
});

test('in a full window, the history before signed thinking stays whole, and the new result is cut', async () => {
  const long = lines(...filler(500));
  const tools = [{ ...READ_FILE, call: () => Promise.resolve(long) }];
  const ask = start(inTurn(READS, READS, FOUND), { models: { claude: { context_window: 8000 } } });
  expect((await ask({ tools, rounds: 5 })).claims).toHaveLength(1);
  expect(model.calls[2]?.toolResults).toEqual([long, expect.stringContaining('to save room')]);
});

test.each([
  ['high', { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } }],
  ['minimal', { thinking: { type: 'adaptive' }, output_config: { effort: 'low' } }],
  ['none', { thinking: { type: 'disabled' } }],
])("the effort %s is asked for in Anthropic's terms", async (effort, fields) => {
  await start(() => FOUND, { calls: { reasoning_effort: effort } })();
  expect(model.calls[0]?.body).toMatchObject(fields);
});

test.each([
  ['"format"', 'output_config.format: Extra inputs are not permitted', []],
  ['"cache_control"', 'messages.0.content.0.text.cache_control: Extra inputs are not permitted', []],
  [
    '"adaptive"',
    'adaptive thinking is not supported on this model',
    [expect.stringContaining('reasoning_effort')],
  ],
])('a model that refuses %s is asked without it', async (field, message, notices) => {
  const script: Script = ({ body }) => (JSON.stringify(body).includes(field) ? refusal(message) : FOUND);
  const asked = await start(script, { calls: { reasoning_effort: 'high' } })();
  expect([asked.claims?.length, model.calls.length, asked.notices]).toEqual([1, 2, notices]);
});

test.each([
  ['Your credit balance is too low to access the Anthropic API.', 'no credit left'],
  ['prompt is too long: 210000 tokens > 200000 maximum', 'context_window'],
  ['The provided model identifier is invalid.', 'check DIFFJURY_MODEL and ANTHROPIC_BASE_URL'],
])('"%s" names its fix', async (message, fix) => {
  expect((await start(() => refusal(message))()).failure).toContain(fix);
});

test('a model other than Claude is given a format only where it has no tools', async () => {
  const ask = start(() => FOUND, { models: { claude: { id: 'qwen' } } });
  await ask();
  await ask({ tools: [] });
  expect(model.calls.map(({ body }) => 'output_config' in body)).toEqual([false, true]);
});

test('an answer that Anthropic says to discard is asked for again', async () => {
  const body = {
    content: [{ type: 'text', text: '{"findings": []}' }],
    stop_reason: 'schema_enforcement_failed',
  };
  expect((await start(inTurn({ status: 200, body }, FOUND))()).claims).toHaveLength(1);
});
