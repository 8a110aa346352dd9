import { z } from 'zod';
import { LOOK_UP_BYTES } from '../../analysis/symbols/look-up.js';
import { ToolError } from '../../domain/agent.js';
import { unique } from '../../domain/collections.js';
import { pathText } from '../../domain/diff-text.js';
import { LIMITS } from '../../domain/limits.js';
import type { SearchHit, Snapshot } from '../../domain/snapshot.js';
import type { SymbolSite } from '../../domain/symbols.js';
import { clip, plural } from '../../domain/text.js';
import { defineTool, type ToolDefinition } from './define.js';
import { globParameter, listPaths, readLines } from './files.js';

const MOST_HITS = 60;
const LINES_AROUND = 2;
const LONGEST_LINE = 200;
const MEGABYTE = 1024 * 1024;
const REGEX_SYNTAX = /\\[bdsw.()[\]]|\.[*+]|[^|\s]\|[^|\s]|^\^|\$$|\[\^|\[\w-\w|\(\?[:i]/i;

export const SEARCH: ToolDefinition = defineTool(
  'search',
  `Finds a text in the head, case-sensitively: a guard, a test or a convention. Shows up to ${MOST_HITS} hits (>) with ${LINES_AROUND} lines around each, clipped at ${LONGEST_LINE} characters; locales, fixtures and lock files last. Skips files over ${LIMITS.fileBytes / MEGABYTE} MB. For the uses of a function, find_symbol is more exact.`,
  { query: z.string().min(2).max(500), regex: z.boolean().optional(), glob: globParameter },
  async ({ query, regex = false, glob }, { comparison: { head } }) => {
    if (/[\n\0]/.test(query)) throw new ToolError('Search for one line at a time.');
    const paths = new Set(await listPaths(head, glob));
    if (glob && paths.size === 0)
      return 'The glob matches no file, so nothing was searched. Drop it, or find the path with list_files.';
    const hits = await head.search({
      text: query,
      regex,
      accepts: (path) => paths.has(path),
      limit: MOST_HITS + 1,
    });
    if (hits.length === 0) {
      return !regex && REGEX_SYNTAX.test(query)
        ? 'No matches as plain text. The query looks like a regular expression: if it is one, set regex to true.'
        : `No matches in ${plural(paths.size, 'file')}. Try a shorter query or another letter case${glob ? ', or no glob' : ''}.`;
    }
    const excerpts = await showHits(head, hits.slice(0, MOST_HITS));
    return hits.length > MOST_HITS
      ? `${excerpts}\n[Cut at ${MOST_HITS} hits. For the rest, narrow the query or the glob.]`
      : excerpts;
  },
);

export const FIND_SYMBOL: ToolDefinition = defineTool(
  'find_symbol',
  `Lists where a function, method or class is defined and called, in JavaScript, TypeScript, Python, Go, Java, Ruby, PHP, C#, Rust, C and C++: up to ${MOST_HITS} of each, from ${LOOK_UP_BYTES / MEGABYTE} MB of the files that name it. Use it to check callers. For anything else, use search.`,
  { name: z.string().regex(/^[\w$.:#>\\-]{1,200}[?!=]?$/, 'Give one identifier, without brackets') },
  async ({ name }, { comparison: { head }, symbols }) => {
    const { definitions, references, unreadFiles } = await symbols.lookUp(
      name.replace(/.*[.:#>\\]/, ''),
      head,
    );
    if (definitions.length + references.length + unreadFiles === 0)
      return `Nothing named ${name} was found. Try search.`;
    return [
      ...(await listSites(head, definitions, 'definition')),
      ...(await listSites(head, references, 'reference')),
      ...(unreadFiles > 0
        ? [
            `[Not read: ${plural(unreadFiles, 'more file')} with this name. For those, use search with a glob.]`,
          ]
        : []),
    ].join('\n');
  },
);

async function showHits(head: Snapshot, hits: readonly SearchHit[]): Promise<string> {
  const excerpts = unique(hits.map(({ path }) => path)).map(async (path) => {
    const numbers = hits.filter((hit) => hit.path === path).map(({ line }) => line);
    return [pathText(path), ...showAround(numbers, await readLines(head, path))].join('\n');
  });
  return (await Promise.all(excerpts)).join('\n\n');
}

function showAround(hits: readonly number[], lines: readonly string[]): string[] {
  const rows: string[] = [];
  let next = 1;
  for (const hit of hits) {
    if (rows.length > 0 && hit - LINES_AROUND > next) rows.push('...');
    const last = Math.min(hit + LINES_AROUND, lines.length);
    for (next = Math.max(next, hit - LINES_AROUND); next <= last; next++)
      rows.push(`${hits.includes(next) ? '>' : ' '}${next}|${clip(lines[next - 1] ?? '', LONGEST_LINE)}`);
  }
  return rows;
}

async function listSites(head: Snapshot, sites: readonly SymbolSite[], noun: string): Promise<string[]> {
  const rows = sites.slice(0, MOST_HITS).map(async ({ path, line }) => {
    const text = (await readLines(head, path))[line - 1] ?? '';
    return `${pathText(path)}:${line}|${clip(text.trim(), LONGEST_LINE)}`;
  });
  return [
    `${plural(sites.length, noun)}:`,
    ...(await Promise.all(rows)),
    ...(sites.length > MOST_HITS ? [`[Cut at ${MOST_HITS}. For the rest, use search with a glob.]`] : []),
  ];
}
