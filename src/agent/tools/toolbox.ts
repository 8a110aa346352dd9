import { z } from 'zod';
import { type Job, type Tool, ToolError } from '../../domain/agent.js';
import { digest } from '../../domain/digest.js';
import type { ExternalSession } from '../../domain/external-tools.js';
import { compareText } from '../../domain/finding.js';
import { CHANGE_TOOLS, LOAD_SKILL } from './change-tools.js';
import { defineTool, type ToolSubject } from './define.js';
import { cutPage, PAGE_SIZES, type ToolResult } from './pages.js';
import { REPOSITORY_TOOLS } from './repository-tools.js';

type Results = Map<string, Promise<ToolResult>>;

const READ_MORE = defineTool(
  'read_more',
  `Continues a result that was cut (at ${PAGE_SIZES}). Use it only with the id and offset that the result gave.`,
  { id: z.string(), offset: z.int().nonnegative() },
  async ({ id, offset }, results: Results) => {
    const result = await results.get(id);
    if (result === undefined) throw new ToolError('No result has that id. Make the first call again.');
    return cutPage(result, offset);
  },
);

/** The tools of one review. An identical call is answered once, and a long result comes a page at a time. */
export class Toolbox {
  private readonly results: Results = new Map();

  constructor(
    private readonly subject: ToolSubject,
    private readonly external: ExternalSession,
  ) {}

  async toolsFor(role: string, job: Job): Promise<Tool[]> {
    const { subject } = this;
    const definitions = [
      ...REPOSITORY_TOOLS,
      ...CHANGE_TOOLS,
      ...(subject.skills.length > 0 ? [LOAD_SKILL] : []),
    ];
    const external = await this.external.toolsFor(role, (text) => job.notice(text));
    return [
      ...definitions.map((define) => this.paged(define(subject))),
      READ_MORE(this.results),
      ...external.map((tool) => this.paged(tool)),
    ];
  }

  private paged(tool: Tool): Tool {
    const call = async (input: unknown, signal: AbortSignal): Promise<string> => {
      const fields =
        typeof input === 'object' && input
          ? Object.entries(input).sort(([a], [b]) => compareText(a, b))
          : input;
      const id = digest([tool.name, fields], 10);
      const result =
        this.results.get(id) ?? tool.call(input, signal).then((text) => ({ id, tool: tool.name, text }));
      this.results.set(id, result);
      try {
        return cutPage(await result, 0);
      } catch (error) {
        this.results.delete(id);
        throw error;
      }
    };
    return { name: tool.name, description: tool.description, parameters: tool.parameters, call };
  }
}
