import { maskSecrets } from '../../analysis/secrets/mask.js';
import { REPOSITORY } from '../../config/mcp-servers.js';
import { type Tool, ToolError } from '../../domain/agent.js';
import { digest } from '../../domain/digest.js';
import { LIMITS } from '../../domain/limits.js';
import { clip } from '../../domain/text.js';
import type { RemoteTool } from './connection.js';
import { mapStrings } from './map-strings.js';
import { ServerFailure } from './server-failure.js';
import type { Supervisor } from './supervisor.js';

/** OpenAI's limits. MCP allows dots and 128 characters in a name, and any description. */
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1024;
const LONGEST_ERROR = 1000;

const REPOSITORY_PARAMETER = /^repo(?:sitory)?_?(?:path|dir|root)$/i;
// The real folder differs from worker to worker, which would spoil the prefix that providers cache.
const ABOUT_CHECKOUT = `\nThe repository is the folder ${REPOSITORY}, with the branches base (before the change) and head.`;

/** Unique for each pair, and never the name of a built-in tool. */
export function toolName(server: string, tool: string): string {
  const name = `${server}__${tool}`;
  if (name.length <= LONGEST_NAME && /^[\w-]+$/.test(name) && !/__|_$/.test(server)) return name;
  const mark = `_${digest([server, tool], 8)}`;
  return name.replace(/[^\w-]/g, '_').slice(0, LONGEST_NAME - mark.length) + mark;
}

/** A server's tool, as a reviewer sees and calls it. */
export function reviewerTool(
  server: string,
  remote: RemoteTool,
  supervisor: Supervisor,
  onFailure: (failure: ServerFailure) => void,
): Tool {
  const { checkout } = supervisor.launch;
  const { $schema: _, properties = {}, required = [], ...schema } = remote.parameters;
  // A model is not asked which repository to read, so it cannot name another.
  const pinned = checkout ? Object.keys(properties).filter((key) => REPOSITORY_PARAMETER.test(key)) : [];
  const about = checkout ? ABOUT_CHECKOUT : '';

  const toArguments = (input: unknown): Record<string, unknown> => {
    if (typeof input !== 'object' || !input || Array.isArray(input))
      throw new ToolError('Call again with one JSON object.');
    // Models often send null for what they mean to leave out.
    const given = Object.entries(input).filter(([key, value]) => value !== null || required.includes(key));
    const all = Object.fromEntries<unknown>([...given, ...pinned.map((key) => [key, REPOSITORY] as const)]);
    return checkout ? mapStrings(all, (text) => text.replaceAll(REPOSITORY, () => checkout)) : all;
  };
  const shown = (text: string): string =>
    maskSecrets(cut(checkout ? text.replaceAll(checkout, () => REPOSITORY) : text));

  return {
    name: toolName(server, remote.name),
    isExternal: true,
    description: clip(shown(remote.description), LONGEST_DESCRIPTION - about.length) + about,
    parameters: {
      ...schema,
      properties: Object.fromEntries(Object.entries(properties).filter(([key]) => !pinned.includes(key))),
      required: required.filter((key) => !pinned.includes(key)),
    },
    async call(input, signal) {
      try {
        const { text, isError } = await supervisor.call(remote, toArguments(input), signal);
        if (!isError) return shown(text);
        throw new ToolError(`${clip(shown(text), LONGEST_ERROR)}\nMend the arguments, or go on without it.`);
      } catch (error) {
        if (!(error instanceof ServerFailure)) throw error;
        onFailure(error);
        if (error.kind === 'too large') throw new ToolError(`The result is too large. Ask for less.`);
        throw error;
      }
    },
  };
}

/** No more of a result is scanned and kept than of a file. The cut falls between words, so it splits no token. */
function cut(text: string): string {
  if (text.length <= LIMITS.fileBytes) return text;
  const end = Math.max(...[' ', '\n', ','].map((gap) => text.lastIndexOf(gap, LIMITS.fileBytes)), 0);
  return `${text.slice(0, end)}\n[The result is over 1 MB, and the rest was dropped. Ask for less.]`;
}
