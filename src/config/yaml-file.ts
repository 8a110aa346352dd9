import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { describeError } from '../domain/errors.js';

export type Parsed<Value> = { value: Value; problems?: undefined } | { problems: string[] };

interface ParsedByKey<Value> {
  /** What the sound keys give. Undefined when the text cannot be read at all. */
  value?: Value;
  /** The sound keys at the top that were given a value. */
  keys?: string[];
  problems: string[];
  /** Each key that is at fault, those that it is under, and those under an unknown one. */
  badKeys: string[];
}

/** Reads YAML through a schema. Each problem names its line and its cause. */
export function parseYaml<Value>(text: string, schema: z.ZodType<Value>): Parsed<Value> {
  const { value, problems } = parseYamlByKey(text, schema);
  return value !== undefined && problems.length === 0 ? { value } : { problems };
}

/** The same, but a key at the top that is at fault is left out, and the rest stands. */
export function parseYamlByKey<Value>(written: string, schema: z.ZodType<Value>): ParsedByKey<Value> {
  const text = written.replace(/\r\n?/g, '\n');
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const at = (offset: number, cause: string): string => `line ${lines.linePos(offset).line}: ${cause}`;
  const unreadable = (offset: number, cause: string): ParsedByKey<Value> => ({
    problems: [at(offset, cause)],
    badKeys: [],
  });
  // YAML takes these for text, so that the file parses, and means something else.
  const oddSpace = text.search(/^[ -]*[^\S\n \t]|(?<=^[ -]*[\w-]+:)[^\S\n \t]/m);
  if (oddSpace >= 0) return unreadable(oddSpace, 'it has a no-break space. Type a plain space in its place');
  const [fault] = [
    ...document.errors,
    ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ];
  if (fault) {
    const hint = fault.name === 'YAMLWarning' ? '. A value that starts with ! needs quotes' : '';
    return unreadable(
      fault.pos[0],
      fault.message + (/^ *\t/m.test(text) ? ' (indent with spaces, not tabs)' : hint),
    );
  }

  let content: unknown;
  try {
    content = document.toJS();
  } catch (error) {
    const offset = Math.max(0, text.search(/(?:[-:,[] +|\[)\*/));
    return unreadable(offset, `${describeError(error)}. A value that starts with * needs quotes`);
  }
  const found: ParsedByKey<Value> = { problems: [], badKeys: [] };
  for (;;) {
    const { data: value, error } = schema.safeParse(content);
    const entries = typeof content === 'object' && content !== null ? Object.entries(content) : [];
    if (!error)
      return {
        ...found,
        value,
        keys: entries.flatMap(([key, given]) => (given === null ? [] : normalKey(key))),
      };
    const faults = error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({ path: [...issue.path, key], cause: `unknown key "${key}"` }))
        : { path: issue.path, cause: [issue.path.join('.'), issue.message].filter(Boolean).join(': ') },
    );
    found.problems.push(...faults.map(({ path, cause }) => at(findOffset(document, path), cause)));
    found.badKeys.push(...faults.flatMap(({ path }) => path.filter((step) => typeof step === 'string')));
    for (const issue of error.issues) {
      if (issue.code === 'unrecognized_keys' && issue.path.length === 0)
        found.badKeys.push(...listKeys(content, (key) => issue.keys.includes(normalKey(key))));
    }
    const sound = entries.filter(([key]) => !faults.some(({ path }) => path[0] === normalKey(key)));
    if (sound.length === entries.length) return found;
    content = Object.fromEntries(sound);
  }
}

/** The keys at any depth under those of the top that are `picked`. An alias can make a value hold itself. */
function listKeys(value: unknown, picked: (key: string) => boolean, depth = 4): string[] {
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    picked(key) ? [key, ...listKeys(inner, () => true, depth - 1)] : [],
  );
}

/** Where the value at `path` is written, or else the nearest thing that holds it. */
function findOffset(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(
          ({ key }) => isScalar(key) && normalKey(String(key.value)) === normalKey(String(step)),
        )
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const written = pair?.key ?? node;
    if (isNode(written)) offset = written.range?.[0] ?? offset;
  }
  return offset;
}

function normalKey(key: string): string {
  return key.toLowerCase().replaceAll('-', '_');
}

/** A mapping with known keys, in any letter case. A key with no value is as good as left out. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const tidy = (input: unknown, context: z.RefinementCtx): unknown => {
    if (input === null || input === undefined) return {};
    if (typeof input !== 'object' || Array.isArray(input)) return input;
    const entries = Object.entries(input).map(([key, value]) => [normalKey(key), value as unknown] as const);
    for (const [index, [key]] of entries.entries()) {
      if (entries.findIndex(([other]) => other === key) < index)
        context.addIssue({ code: 'custom', path: [key], message: 'is given twice' });
    }
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  };
  return z.preprocess(tidy, z.strictObject(shape));
}

export function choice<const Options extends readonly string[]>(
  options: Options,
): z.ZodType<Options[number]> {
  const lowerCase = (input: unknown): unknown =>
    typeof input === 'string' ? input.trim().toLowerCase() : input;
  return z.preprocess(lowerCase, z.enum(options, `expected one of ${options.join(', ')}`));
}

/** `true` or `false`, or the `yes`, `no`, `on` and `off` that older YAML took for them. */
export const flag: z.ZodType<boolean> = z.preprocess(
  (input) => z.stringbool().safeParse(input).data ?? input,
  z.boolean('expected true or false'),
);

/** A list, or one item by itself. Empty items are dropped. */
export function oneOrMore<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess(
    (input) => [input].flat().filter((entry) => entry !== null && entry !== undefined),
    z.array(item),
  );
}

export const text: z.ZodString = z.string('expected text').trim().min(1, 'is empty');
