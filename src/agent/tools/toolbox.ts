import { z } from 'zod';
import type { Skill } from '../../config/default-branch-files.js';
import { type Job, type Tool, ToolError } from '../../domain/agent.js';
import { digest } from '../../domain/digest.js';
import type { ExternalSession } from '../../domain/external-tools.js';
import type { FileChange } from '../../domain/file-change.js';
import { type Claim, compareText } from '../../domain/finding.js';
import type { ReadableComparison } from '../../domain/snapshot.js';
import type { SymbolGraph } from '../../domain/symbols.js';
import { changeTools, skillTools } from './change-tools.js';
import { defineTool } from './define.js';
import { cutPage, PAGE_SIZES, type ToolResult } from './pages.js';
import { repositoryTools } from './repository-tools.js';

export interface ToolSubject {
  comparison: ReadableComparison;
  files: ReadonlyMap<string, FileChange>;
  skills: readonly Skill[];
  symbols: SymbolGraph;
  analyze: (file: FileChange) => Promise<Claim[]>;
}

/** The tools of one review. An identical call is answered once, and a long result comes a page at a time. */
export class Toolbox {
  private readonly results = new Map<string, Promise<ToolResult>>();
  private builtIn?: Tool[];

  constructor(
    private readonly subject: ToolSubject,
    private readonly external: ExternalSession,
  ) {}

  async toolsFor(role: string, job: Job): Promise<Tool[]> {
    const { comparison, symbols, files, analyze, skills } = this.subject;
    this.builtIn ??= [
      ...[...repositoryTools(comparison, symbols), ...changeTools(files, analyze), ...skillTools(skills)].map(
        (tool) => this.paged(tool),
      ),
      this.readMore(),
    ];
    const external = await this.external.toolsFor(role, (text) => job.notice(text));
    return [...this.builtIn, ...external.map((tool) => this.paged(tool))];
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

  private readMore(): Tool {
    const description = `Continues a result that was cut (at ${PAGE_SIZES}). Use it only with the id and offset that the result gave.`;
    return defineTool(
      'read_more',
      description,
      { id: z.string(), offset: z.int().nonnegative() },
      async ({ id, offset }) => {
        const result = await this.results.get(id);
        if (result === undefined) throw new ToolError('No result has that id. Make the first call again.');
        return cutPage(result, offset);
      },
    );
  }
}
