import type { Tool } from '../domain/agent.js';

const ABOUT_A_SCHEMA = /schema|parameters|grammar|function.?declarations/i;
const ABOUT_THE_ANSWER = /response_format|text\.format|output_config|structured output/i;
const POSITION = /(?:function.?declarations|tools)[.[](\d+)/gi;

/** Finds, for one call, the MCP tools whose schemas a server will not take. Each try is free, since it is refused. */
export class RefusedTools {
  /** When the server names no tool: what to leave out in this try, and in each of the next. */
  private guesses?: string[][];

  /** `known` lasts as long as the process, for one model. */
  constructor(private readonly known: Set<string>) {}

  includes({ name }: Tool): boolean {
    return this.known.has(name) || (this.guesses?.[0]?.includes(name) ?? false);
  }

  /** Whether a request that offered `sent` is worth making again with other tools. */
  blame(refusal: string, sent: readonly Tool[]): boolean {
    if (!ABOUT_A_SCHEMA.test(refusal) || ABOUT_THE_ANSWER.test(refusal)) return false;
    const words = refusal.split(/[^\w-]+/);
    // Gemini counts its declarations inside one tool, so the last position is the one that tells.
    const position = [...refusal.matchAll(POSITION)].at(-1)?.[1];
    const named = sent.find((tool) => tool.isExternal && words.includes(tool.name)) ?? sent[Number(position)];
    if (named?.isExternal) {
      this.known.add(named.name);
      return true;
    }
    const suspects = sent.filter(({ isExternal }) => isExternal).map(({ name }) => name);
    const together = suspects.length > 1 ? [suspects] : [];
    this.guesses = this.guesses?.slice(1) ?? [...suspects.map((name) => [name]), ...together];
    return this.guesses.length > 0;
  }

  /** The server has answered, so the last guess was right. */
  confirm(): void {
    for (const name of this.guesses?.[0] ?? []) this.known.add(name);
  }
}
