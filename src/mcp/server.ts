import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { ListToolsRequestSchema, type Tool as ListedTool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeError, UsageError } from '../domain/errors.js';
import type { Logger } from '../domain/logger.js';
import { VERSION } from '../version.js';
import { type Notify, withHeartbeat } from './progress.js';
import { INSTRUCTIONS, PROMPTS } from './prompts.js';
import type { Scope, Tool } from './tool.js';
import { changeImpact } from './tools/impact.js';
import { pullFindings } from './tools/pull-findings.js';
import { analyzeChange, reviewChange } from './tools/review.js';
import { reviewRules } from './tools/rules.js';

const TOOLS: readonly Tool[] = [reviewChange, analyzeChange, changeImpact, reviewRules, pullFindings];

export function createServer(scope: Scope, log: Logger): McpServer {
  const server = new McpServer({ name: 'diffjury', version: VERSION }, { instructions: INSTRUCTIONS });
  for (const tool of TOOLS) addTool(server, tool, scope, log);
  // The SDK's own list declares draft-07, for which Claude's clients refuse a tool.
  server.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS.map(describeTool) }));
  for (const prompt of PROMPTS) {
    const { name, title, description } = prompt;
    server.registerPrompt(name, { title, description, argsSchema: prompt.arguments }, (values) => ({
      messages: [{ role: 'user', content: { type: 'text', text: prompt.lines(values).join('\n') } }],
    }));
  }
  return server;
}

function describeTool({ name, title, description, input, output, ...tool }: Tool): ListedTool {
  return {
    name,
    title,
    description,
    inputSchema: toJsonSchema(input, 'input'),
    outputSchema: toJsonSchema(output, 'output'),
    annotations: { readOnlyHint: true, openWorldHint: tool.callsModel || tool.readsHost === true },
  };
}

/** 2020-12 is MCP's default. It is not named, since an older client's validator knows only draft-07. */
function toJsonSchema(schema: z.ZodObject, io: 'input' | 'output'): ListedTool['inputSchema'] {
  const { $schema: _, ...json } = z.toJSONSchema(schema, { io, target: 'draft-2020-12' });
  return json as ListedTool['inputSchema'];
}

function addTool(server: McpServer, tool: Tool, scope: Scope, log: Logger): void {
  const { name, input, output } = tool;
  server.registerTool(
    name,
    { inputSchema: input, outputSchema: output },
    async (args, { signal, sendNotification, _meta }) => {
      const progressToken = _meta?.progressToken;
      const notify: Notify = (progress, message) => {
        if (progressToken === undefined) return;
        sendNotification({
          method: 'notifications/progress',
          params: { progressToken, progress, message },
        }).catch((error: unknown) =>
          log.warn({ tool: name, cause: describeError(error) }, 'Progress was not sent'),
        );
      };
      try {
        const answer = await withHeartbeat(notify, (progress) =>
          tool.run(args, { ...scope, signal, progress }),
        );
        // Parsing drops whatever the schema does not name.
        const structuredContent = output.parse(answer);
        // Some clients show a model the text alone.
        return { structuredContent, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
      } catch (error) {
        if (!signal.aborted && !(error instanceof UsageError))
          log.error({ tool: name, err: error }, 'A tool failed');
        return { isError: true, content: [{ type: 'text', text: describeError(error) }] };
      }
    },
  );
}
