import { MASK } from '../../analysis/secrets/mask.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Finding } from '../../domain/finding.js';
import type { SourceText } from '../../domain/snapshot.js';
import type { SyntaxCheck } from '../../domain/symbols.js';
import { squeeze } from '../../domain/text.js';
import type { Pass } from './pass.js';

const MOST_LINES = 20;
/** A line that stands for code which the model did not write out. */
const PLACEHOLDER =
  /^\s*(?:\/\/|#|\/\*)?\s*(?:\.\.\.|…)(?:\s|$)|(?:rest of|existing|remaining) (?:the )?code/im;

export const checkReplacements: Pass = (findings, { workspace: { whole, engine } }) =>
  Promise.all(
    findings.map((finding) => checkReplacement(finding, whole.files.get(finding.file_path), engine.parses)),
  );

/** Fits a replacement to its place, and marks it as one that applies only if the file then still parses. */
export async function checkReplacement(
  finding: Finding,
  file: FileChange | undefined,
  parses: SyntaxCheck,
): Promise<Finding> {
  if (!finding.replacement || !file) return finding;
  const { lines } = file.head;
  const before = lines.slice(0, finding.line_start - 1);
  const original = lines.slice(finding.line_start - 1, finding.line_end);
  const after = lines.slice(finding.line_end);
  const written = finding.replacement
    .replaceAll('\r\n', '\n')
    .replace(/^\s*```\w*\n|\n```\s*$/g, '')
    .replace(/^\s*\n|\n\s*$/g, '')
    .split('\n');
  const fitted = indentLike(withoutEchoes(written, before, original, after), original);

  const eligible =
    finding.replacement_applies !== false &&
    finding.side === 'head' &&
    fitted.length > 0 &&
    Math.max(fitted.length, original.length) <= MOST_LINES &&
    squeeze(fitted.join('')) !== squeeze(original.join('')) &&
    !PLACEHOLDER.test(fitted.join('\n')) &&
    keepsBytes(finding, file.head, [...fitted, ...original]) &&
    !bringsAddress(fitted, original) &&
    ![...fitted, ...original].some((line) => line.includes(MASK));
  const applies =
    eligible &&
    (await parses(file.path, `${[...before, ...fitted, ...after].join('\n')}\n`).catch(() => false)) === true;
  return { ...finding, replacement: (applies ? fitted : written).join('\n'), replacement_applies: applies };
}

/** A host writes a suggestion as it reads, which would lose a byte-order mark and whatever was not UTF-8. */
function keepsBytes({ line_start }: Finding, head: SourceText, lines: readonly string[]): boolean {
  return (
    !(head.hasByteOrderMark && line_start === 1) && !lines.some((line) => /\uFFFD|[^\P{Cc}\t]/u.test(line))
  );
}

/** Text planted in the change could otherwise get an address published, and committed with one click. */
function bringsAddress(replacement: readonly string[], original: readonly string[]): boolean {
  const addressesIn = (lines: readonly string[]): string[] =>
    lines.join('\n').match(/(?::\/\/|\bwww\.)[^\s'"`]+/g) ?? [];
  const known = new Set(addressesIn(original));
  return addressesIn(replacement).some((address) => !known.has(address));
}

/** Drops the neighbouring lines that a model repeats around its replacement. A lone bracket may be its own. */
function withoutEchoes(written: string[], before: string[], original: string[], after: string[]): string[] {
  const same = (a: string[], b: string[]): boolean =>
    a.length === b.length && a.every((line, index) => line.trim() === b[index]?.trim());
  const longest = (isEcho: (count: number) => boolean): number =>
    [3, 2, 1].find((count) => count < written.length && isEcho(count)) ?? 0;
  const isEcho = (part: string[], neighbour: string[], own: string[]): boolean =>
    same(part, neighbour) && !same(part, own) && /\w/.test(part.join());
  const leading = longest((count) =>
    isEcho(written.slice(0, count), before.slice(-count), original.slice(0, count)),
  );
  const trailing = longest((count) =>
    isEcho(written.slice(-count), after.slice(0, count), original.slice(-count)),
  );
  return written.slice(leading, written.length - trailing);
}

function indentLike(lines: string[], original: string[]): string[] {
  const readIndent = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';
  const [wanted, has] = [readIndent(original[0]), readIndent(lines[0])];
  if (has.length >= wanted.length) return lines;
  // Models often trim the text as a whole, which strips the first line alone.
  const rest = lines.slice(1).filter((line) => line.trim());
  const opensBlock = /[:{([]\s*$/.test(lines[0] ?? '');
  const restIsInPlace =
    rest.every((line) => line.startsWith(wanted)) &&
    (!opensBlock || readIndent(rest[0]).length > wanted.length);
  const missing = wanted.slice(has.length);
  return lines.map((line, index) => (line.trim() && (index === 0 || !restIsInPlace) ? missing + line : line));
}
