import { z } from 'zod';
import { ToolError } from '../../domain/agent.js';
import { pathText } from '../../domain/diff-text.js';
import { clip, oneLine, plural } from '../../domain/text.js';
import { defineTool, type ToolDefinition } from './define.js';
import { globParameter, listPaths, normalizePath, readLines } from './files.js';
import { LONG_PAGE_CHARACTERS } from './pages.js';
import { FIND_SYMBOL, SEARCH } from './search-tools.js';

const MOST_HISTORY_LINES = 100;
const LONGEST_SUBJECT = 200;

const path = z.string().describe('From the top of the repository.');
// Small models write numbers in quotes.
const line = z.coerce.number().int().positive();

/** Tools that read the two snapshots, and nothing else: there is no file system behind them. */
export const REPOSITORY_TOOLS: readonly ToolDefinition[] = [
  defineTool(
    'read_file',
    `Reads a whole file, or a range of its lines: up to ${LONG_PAGE_CHARACTERS} characters in one call. Use it to see a whole function, or code that the change calls. Not for lines that the diff already shows.`,
    {
      path,
      line_start: line.optional(),
      line_end: line.optional(),
      version: z.enum(['head', 'base']).optional().describe('head (default) is after the change.'),
    },
    async ({ path, line_start = 1, line_end, version = 'head' }, { comparison }) => {
      const lines = await readLines(comparison[version], path);
      if (line_start > lines.length)
        throw new ToolError(`${path} has ${plural(lines.length, 'line')}. Ask for an earlier range.`);
      const shown = lines.slice(line_start - 1, Math.max(line_start, line_end ?? Infinity));
      return `${pathText(path)} (${plural(lines.length, 'line')})\n${shown.map((text, index) => ` ${line_start + index}|${text}`).join('\n')}`;
    },
  ),
  SEARCH,
  FIND_SYMBOL,
  defineTool(
    'list_files',
    'Lists the paths in the head. Use it to find a test or a sibling file by name. Not for finding code: use search.',
    { glob: globParameter },
    async ({ glob }, { comparison }) =>
      (await listPaths(comparison.head, glob)).map(pathText).join('\n') ||
      'No files match. Try a wider glob.',
  ),
  defineTool(
    'line_history',
    `Shows the latest commits behind up to ${MOST_HISTORY_LINES} lines of the base (before the change), and blame. Use it when the change removes something whose purpose is unclear. Not for added lines, which have none.`,
    { path, line_start: line, line_end: line.optional() },
    async ({ path, line_start, line_end = line_start }, { comparison }) => {
      const { length } = await readLines(comparison.base, path);
      if (line_start > length)
        throw new ToolError(
          `In the base, ${path} has ${plural(length, 'line')}. Use the numbers of removed lines.`,
        );
      const wanted = Math.min(Math.max(line_start, line_end), length);
      const last = Math.min(wanted, line_start + MOST_HISTORY_LINES - 1);
      const history = await comparison.history(normalizePath(path), line_start, last);
      return [
        ...history.commits.map(
          ({ sha, date, author, subject }) =>
            `${sha.slice(0, 8)} ${date} ${oneLine(author)}: ${clip(oneLine(subject), LONGEST_SUBJECT)}`,
        ),
        `Blame: ${history.blame.map(({ line, sha }) => `${line}=${sha.slice(0, 8)}`).join(' ')}`,
        ...(history.cutShort
          ? ['The history is cut short: the oldest commit shown may not be where these lines began.']
          : []),
        ...(last < wanted ? [`[Cut at line ${last}. For the rest, call again from line ${last + 1}.]`] : []),
      ].join('\n');
    },
  ),
];
