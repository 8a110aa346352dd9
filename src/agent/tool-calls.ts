import { type Job, type Tool, ToolError } from '../domain/agent.js';
import { describeError } from '../domain/errors.js';
import { clip } from '../domain/text.js';
import type { ToolCall, Turn } from './providers/exchange.js';

const MOST_CALLS_A_ROUND = 10;

/** Runs one round of calls, side by side. Whatever goes wrong is told to the model, which can go on. */
export function runToolCalls(calls: readonly ToolCall[], tools: readonly Tool[], job: Job): Promise<Turn[]> {
  return Promise.all(
    calls.map(async (call, index): Promise<Turn> => {
      const tool = tools.find(({ name }) => name === call.name);
      const startedAt = Date.now();
      const record = (outcome: string): void =>
        job.record({
          kind: 'tool',
          name: tool?.name ?? 'unknown tool',
          startedAt,
          ms: Date.now() - startedAt,
          outcome,
        });
      try {
        if (index >= MOST_CALLS_A_ROUND)
          throw new ToolError(`Make at most ${MOST_CALLS_A_ROUND} calls at once.`);
        if (!tool)
          throw new ToolError(
            `There is no tool "${clip(call.name, 80)}". Use one of: ${tools.map(({ name }) => name).join(', ')}.`,
          );
        const text = await tool.call(parseInput(call), job.signal);
        record('ok');
        return { kind: 'result', call, text };
      } catch (error) {
        job.signal.throwIfAborted();
        const actionable = error instanceof ToolError;
        record(actionable ? 'refused' : 'failed');
        const text = actionable
          ? error.message
          : `${clip(describeError(error), 300)}. Go on without this tool.`;
        return { kind: 'result', call, text: `Error: ${text}` };
      }
    }),
  );
}

function parseInput(call: ToolCall): unknown {
  try {
    return JSON.parse(call.arguments.trim() || '{}');
  } catch (error) {
    throw new ToolError(
      `The arguments are not JSON (${describeError(error)}). Call again with one JSON object.`,
    );
  }
}
