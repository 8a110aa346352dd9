import { jsonrepair } from 'jsonrepair';

const STRING = /"(?:[^"\\]|\\.)*"/gs;
const ESCAPE = /\\(?:u[\da-f]{4}|.)/gis;
const VALID_ESCAPE = /^\\(?:u[\da-f]{4}|["\\/bfnrt])$/i;
/** A private-use character, which stands for a string while the rest is repaired. */
const HOLDER = /\uE000(\d+)\uE000/g;

/** Parses JSON as a model writes it. Its strings quote code, so only what is between them is repaired. */
export function parseLooseJson(json: string): unknown {
  const strings: string[] = [];
  const skeleton = json.replace(
    STRING,
    (literal) => `"\uE000${strings.push(readString(literal)) - 1}\uE000"`,
  );
  const restore = (value: unknown): unknown => {
    if (typeof value === 'string')
      return value.replace(HOLDER, (_, index: string) => strings[Number(index)] ?? '');
    if (Array.isArray(value)) return value.map(restore);
    if (typeof value !== 'object' || value === null) return value;
    const restored = new Map<unknown, unknown>();
    for (const [held, each] of Object.entries(value)) {
      const [key, latest] = [restore(held), restore(each)];
      const earlier = restored.get(key);
      // A list that is given twice keeps the items of both.
      restored.set(key, Array.isArray(earlier) ? earlier.concat(latest) : latest);
    }
    return Object.fromEntries(restored);
  };
  return restore(JSON.parse(jsonrepair(skeleton)));
}

/**
 * A backslash that JSON does not know, as in `\d`, is the code's own. So is that of `\b` and `\f`, since no code
 * holds those characters. Where the writer has shown that it does not escape, so is that of `\/`, and that of a
 * `\t` which is no indentation.
 */
function readString(literal: string): string {
  const isRaw = [...literal.matchAll(ESCAPE)].some(([escape]) => !isValidEscape(escape));
  const escaped = literal
    .replace(ESCAPE, (escape, at: number) => {
      const isInLine = escape === '\\t' && !/(?:^"|\\n)(?:\\t| )*$/.test(literal.slice(0, at));
      const isOwn =
        !isValidEscape(escape) ||
        /[bf]$/.test(escape.slice(0, 2)) ||
        (isRaw && (escape === '\\/' || isInLine));
      return isOwn ? `\\${escape}` : escape;
    })
    .replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1));
  return JSON.parse(escaped) as string;
}

function isValidEscape(escape: string): boolean {
  return VALID_ESCAPE.test(escape) && !/^\\[A-Z]/.test(escape);
}
