import type { Git } from '../git/git.js';

/** A line, and where it stood in the commit that wrote it. */
export interface Origin {
  commit: string;
  path: string;
  line: number;
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/**
 * Who wrote each of these lines of a file, by line, among the first parents in `range`. A merge answers for its
 * branch. To indent a line, or to move it, is not to write it.
 */
export async function blameLines(
  git: Git,
  range: string,
  path: string,
  lines: readonly number[],
): Promise<Map<number, Origin>> {
  const options = ['--incremental', '--first-parent', '-w', '-C', ...lines.map((line) => `-L${line},+1`)];
  const output = await git.text(['blame', ...options, range, '--', path]);
  const entries = output.matchAll(/^([0-9a-f]{40,}) (\d+) (\d+) (\d+)\n(?:[^\n]*\n)*?filename ([^\n]*)/gm);
  return new Map(
    [...entries].flatMap(([, commit = '', then, now, count, name = '']) =>
      Array.from({ length: Number(count) }, (_, index): [number, Origin] => [
        Number(now) + index,
        { commit, path: unquote(name), line: Number(then) + index },
      ]),
    ),
  );
}

/** git writes a name as a C string of bytes, unless it is plain ASCII. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const bytes = name
    .slice(1, -1)
    .replace(/\\(\d{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}
