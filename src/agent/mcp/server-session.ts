import { type McpServerConfig, needsCheckout } from '../../config/mcp-servers.js';
import type { Tool } from '../../domain/agent.js';
import { unique } from '../../domain/collections.js';
import { some } from '../../domain/text.js';
import type { RemoteTool } from './connection.js';
import { reviewerTool } from './reviewer-tool.js';
import { ServerFailure } from './server-failure.js';
import type { Supervisor } from './supervisor.js';

/** The use of a server for the length of one review. */
export interface Lease {
  supervisor: Supervisor;
  release(): Promise<void>;
}

/** One server, as one review uses it. Nothing starts until its tools are asked for. */
export class ServerSession {
  private lease?: Promise<Lease>;
  private listing?: Promise<RemoteTool[]>;
  private isClosed = false;

  constructor(
    readonly name: string,
    readonly config: McpServerConfig,
    private readonly acquire: () => Promise<Lease>,
  ) {}

  /** Lists the tools once, so that every reviewer is offered the same, and a dead server is waited for once. */
  async reach(): Promise<{ supervisor: Supervisor; tools: RemoteTool[] }> {
    if (this.isClosed) throw new ServerFailure('unreachable', 'the review is over');
    const { supervisor } = await (this.lease ??= this.acquire());
    if (supervisor.withdrawn) throw supervisor.withdrawn;
    return { supervisor, tools: await (this.listing ??= supervisor.tools()) };
  }

  async toolsFor(role: string, notice: (text: string) => void, hidesPaths = false): Promise<Tool[]> {
    const { name, config } = this;
    if (config.tools.length === 0 || config.reviewers?.includes(role.toLowerCase()) === false) return [];
    const leftOut = ({ message }: Pick<ServerFailure, 'message'>): void =>
      notice(`The review went on without the MCP server ${name}: ${message}.`);
    if (hidesPaths && needsCheckout(config)) {
      leftOut({ message: 'its tools could show a model what `never_send` names' });
      return [];
    }
    try {
      const { supervisor, tools } = await this.reach();
      const missing = missingFrom(tools, config.tools);
      if (missing.length > 0) notice(`The MCP server ${name} has no tool named ${some(missing)}.`);
      const onFailure = (failure: ServerFailure): void =>
        supervisor.withdrawn
          ? leftOut(supervisor.withdrawn)
          : notice(`A call to the MCP server ${name} failed: ${failure.message}.`);
      return unique(config.tools)
        .flatMap((allowed) => tools.find((tool) => tool.name === allowed) ?? [])
        .map((tool) => reviewerTool(name, tool, supervisor, onFailure));
    } catch (error) {
      if (!(error instanceof ServerFailure)) throw error;
      leftOut(error);
      return [];
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    // A lease that could not be had was reported to whoever asked for it, and holds nothing.
    const lease = await this.lease?.catch(() => undefined);
    await lease?.release();
  }
}

export function missingFrom(tools: readonly RemoteTool[], wanted: readonly string[]): string[] {
  return unique(wanted).filter((name) => !tools.some((tool) => tool.name === name));
}
