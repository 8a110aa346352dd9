import { oneLine } from '../domain/text.js';
import { visible } from '../render/markdown.js';

/** Someone else's text, on one line and unable to steer a terminal. */
export function safe(text: string): string {
  return visible(oneLine(text));
}

export function percent(share: number | null): string {
  return share === null ? '-' : `${(share * 100).toFixed(1)}%`;
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

/** The first `textColumns` are set left, and the others right. */
export function table(rows: readonly (readonly string[])[], textColumns = 1): string {
  const cells = rows.map((row) => row.map(safe));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(width(column)) : cell.padStart(width(column));
  return linesText(cells.map((row) => row.map(pad).join('  ').trimEnd()));
}

export function linesText(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
