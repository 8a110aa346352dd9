import { randomBytes } from 'node:crypto';
import type { Answer, Finish, ModelCall, ToolCall, Usage } from './script.js';

const CHARACTERS_PER_TOKEN = 4;

export function countUsage(call: ModelCall, answer: Answer, given: Partial<Usage> = {}): Usage {
  return {
    input: given.input ?? Math.ceil(call.text.length / CHARACTERS_PER_TOKEN),
    output: given.output ?? Math.ceil(textOf(answer).length / CHARACTERS_PER_TOKEN),
    cached: given.cached ?? 0,
    written: given.written,
  };
}

export function chatCompletion(model: string, answer: Answer, usage: Usage): object {
  return {
    id: newId('chatcmpl-'),
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', content: null, refusal: null, ...chatMessage(answer) },
        logprobs: null,
        finish_reason: 'toolCalls' in answer ? 'tool_calls' : finishOf(answer),
      },
    ],
    usage: {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.written },
      completion_tokens_details: { reasoning_tokens: 0 },
    },
  };
}

export function modelResponse(model: string, answer: Answer, usage: Usage): object {
  const finish = finishOf(answer);
  const status = finish === 'stop' ? 'completed' : 'incomplete';
  return {
    id: newId('resp_'),
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model,
    status,
    error: null,
    incomplete_details:
      finish === 'stop' ? null : { reason: finish === 'length' ? 'max_output_tokens' : finish },
    output: outputItems(answer, status),
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.written },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.input + usage.output,
    },
  };
}

function chatMessage(answer: Answer): object {
  if ('refusal' in answer) return { refusal: answer.refusal };
  if (!('toolCalls' in answer)) return { content: textOf(answer) };
  const calls = answer.toolCalls.map((call) => ({
    id: newId('call_'),
    type: 'function',
    function: functionOf(call),
    ...call.extra,
  }));
  return { tool_calls: calls, ...answer.extra };
}

function outputItems(answer: Answer, status: string): object[] {
  const reasoning = { id: newId('rs_'), type: 'reasoning', summary: [], encrypted_content: newId('gAAAA') };
  if ('toolCalls' in answer) {
    const calls = answer.toolCalls.map((call) => ({
      id: newId('fc_'),
      type: 'function_call',
      status,
      call_id: newId('call_'),
      ...functionOf(call),
    }));
    return [reasoning, ...calls];
  }
  const text = textOf(answer);
  // When reasoning uses up the output limit, there is no message at all.
  if (text === '' && status === 'incomplete') return [reasoning];
  const part =
    'refusal' in answer ? { type: 'refusal', refusal: text } : { type: 'output_text', text, annotations: [] };
  return [{ id: newId('msg_'), type: 'message', role: 'assistant', status, content: [part] }];
}

export function textOf(answer: Answer): string {
  if ('findings' in answer) return JSON.stringify({ findings: answer.findings });
  if ('json' in answer) return JSON.stringify(answer.json);
  if ('toolCalls' in answer) return JSON.stringify(answer.toolCalls.map(functionOf));
  return 'refusal' in answer ? answer.refusal : answer.text;
}

export function finishOf(answer: Answer): Finish {
  return ('finish' in answer && answer.finish) || 'stop';
}

function functionOf({ name, arguments: given }: ToolCall): { name: string; arguments: string } {
  return { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) };
}

function newId(prefix: string): string {
  return prefix + randomBytes(12).toString('hex');
}
