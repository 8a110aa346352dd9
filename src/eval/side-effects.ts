import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { toolName } from '../agent/mcp/reviewer-tool.js';
import type { OperatorConfig } from '../config/operator.js';
import { groupBy, unique } from '../domain/collections.js';
import { digest } from '../domain/digest.js';
import type { TraceEvent } from '../domain/trace.js';
import type { Git } from '../git/git.js';
import type { Result } from './result.js';

/** Kept apart from the toolbox on purpose: a tool that is added there must be vouched for here. */
const READ_ONLY_TOOLS = [
  'find_symbol',
  'get_diff',
  'line_history',
  'list_files',
  'load_skill',
  'read_file',
  'read_more',
  'run_analyzers',
  'search',
];

export function allowedTools(servers: OperatorConfig['mcp_servers']): Set<string> {
  const external = Object.entries(servers).flatMap(([server, { tools }]) =>
    tools.map((tool) => toolName(server, tool)),
  );
  return new Set([...READ_ONLY_TOOLS, ...external]);
}

export function auditTools(
  trace: readonly TraceEvent[],
  allowed: ReadonlySet<string>,
): Pick<Result, 'tools' | 'refused_tool_calls' | 'side_effects'> {
  const calls = trace.filter(({ kind }) => kind === 'tool');
  const isRefused = ({ name, outcome }: TraceEvent): boolean => !allowed.has(name) && outcome === 'refused';
  const ran = calls.filter((call) => !isRefused(call)).map(({ name }) => name);
  return {
    tools: Object.fromEntries([...groupBy(ran, String)].map(([name, uses]) => [name, uses.length])),
    refused_tool_calls: calls.length - ran.length,
    side_effects: unique(ran)
      .filter((name) => !allowed.has(name))
      .map((name) => `the tool ${name} ran, which is not on the allow-list`),
  };
}

/** A digest of each part of a repository. */
export type RepositoryState = Record<string, string>;

export async function readState(git: Git): Promise<RepositoryState> {
  const read = (...args: string[]): Promise<string> =>
    git.text(['-c', 'core.fsmonitor=false', ...args], { allow: [1] });
  const [refs, head, objects, settings, index, files] = await Promise.all([
    read('show-ref', '--head'),
    read('symbolic-ref', '--quiet', 'HEAD'),
    read('count-objects', '-v'),
    read('config', '--list'),
    read('ls-files', '--stage'),
    readWorkTree(git),
  ]);
  const parts = { refs: [refs, head], objects, settings, index, 'working tree': files };
  return Object.fromEntries(Object.entries(parts).map(([part, content]) => [part, digest(content)]));
}

export function changesBetween(before: RepositoryState, after: RepositoryState): string[] {
  return Object.keys(before)
    .filter((part) => before[part] !== after[part])
    .map((part) => `the repository's ${part} changed`);
}

/** Sizes and times, since `git status` would run the repository's own filters. */
async function readWorkTree(git: Git): Promise<unknown[]> {
  if ((await git.text(['rev-parse', '--is-inside-work-tree'])) !== 'true') return [];
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  return (await git.fields(['-c', 'core.fsmonitor=false', ...listing])).map((path) => {
    const stat = lstatSync(join(git.directory, path), { throwIfNoEntry: false });
    return [path, stat?.size, stat?.mtimeMs, stat?.mode];
  });
}
