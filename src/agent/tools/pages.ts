import { LIMITS } from '../../domain/limits.js';

/** Room for 40,000 characters of source, and the numbers of its 1,000 lines. */
export const LONG_PAGE_CHARACTERS = 48_000;
/** These show code, and a second round for the rest costs more than a long result does. */
const LONG_PAGE_TOOLS: ReadonlySet<string> = new Set(['read_file', 'search', 'find_symbol', 'get_diff']);
const ROOM_FOR_NOTE = 150;

export const PAGE_SIZES = `${LONG_PAGE_CHARACTERS} characters for ${[...LONG_PAGE_TOOLS].join(', ')}; ${LIMITS.toolResultCharacters} for others`;

export interface ToolResult {
  id: string;
  tool: string;
  text: string;
}

export function cutPage({ id, tool, text }: ToolResult, offset: number): string {
  const size = LONG_PAGE_TOOLS.has(tool) ? LONG_PAGE_CHARACTERS : LIMITS.toolResultCharacters;
  if (text.length - offset <= size) return text.slice(offset) || '(Nothing.)';
  const most = offset + size - ROOM_FOR_NOTE;
  const lineEnd = text.lastIndexOf('\n', most) + 1;
  const end = lineEnd > offset + size / 2 ? lineEnd : most;
  return `${text.slice(offset, end)}\n[Cut, with ${text.length - end} characters left. For more, call read_more with {"id": "${id}", "offset": ${end}}.]`;
}
