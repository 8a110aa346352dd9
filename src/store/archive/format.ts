import { z } from 'zod';
import { UsageError } from '../../domain/errors.js';
import { FORMAT } from '../connection.js';
import { KEYS, PREFIX } from '../keys.js';

// An export is JSON Lines: a heading, entries, and a last line that counts them. An entry is a key, or a
// part of a large hash or sorted set.

/** These are derived, or belong to running processes. The work that the queues stood for is found again from the records. */
const TRANSIENT = [
  `${KEYS.queues}:`,
  KEYS.lease(''),
  KEYS.session(''),
  KEYS.format,
  KEYS.derived,
  KEYS.import,
];

const headingSchema = z.object({ diffjury: z.literal('export'), format: z.int() });
const endingSchema = z.object({ keys: z.int() });
const about = { key: z.string().refine(isExported), seconds_left: z.int().positive().optional() };
const entrySchema = z
  .discriminatedUnion('type', [
    z.object({ ...about, type: z.literal('string'), value: z.string() }),
    z.object({ ...about, type: z.literal('list'), value: z.array(z.string()).min(1) }),
    z.object({ ...about, type: z.literal('hash'), value: z.record(z.string(), z.string()) }),
    z.object({ ...about, type: z.literal('zset'), value: z.record(z.string(), z.number()) }),
  ])
  // Every command and page reads this one, so a fault in it would stop them all.
  .refine(
    ({ key, type, value }) =>
      key !== KEYS.repositories || (type === 'hash' && Object.values(value).every(parseJson)),
  );

export type Entry = z.output<typeof entrySchema>;

export function isExported(key: string): boolean {
  return key.startsWith(PREFIX) && !TRANSIENT.some((start) => key.startsWith(start));
}

/** The repositories that an entry lists, by scope. */
export function listScopes({ key, value }: Entry): string[] {
  return key === KEYS.repositories ? Object.keys(value) : [];
}

export async function* formatExport(batches: AsyncIterable<Entry[]>): AsyncGenerator<string> {
  const toLine = (json: object): string => `${JSON.stringify(json)}\n`;
  yield toLine({ diffjury: 'export', format: FORMAT, at: new Date().toISOString() });
  let count = 0;
  for await (const entries of batches) {
    count += entries.length;
    yield entries.map(toLine).join('');
  }
  yield toLine({ keys: count });
}

/** Throws a `UsageError` at the first fault, which for a file that was cut short is at its end. */
export async function* parseExport(lines: AsyncIterable<string>, source: string): AsyncGenerator<Entry> {
  const fault = (problem: string): UsageError => new UsageError(`${source} ${problem}.`);
  let [number, count] = [0, 0];
  let format: number | undefined;
  let total: number | undefined;
  for await (const line of lines) {
    number += 1;
    if (!line.trim()) continue;
    const json = parseJson(line.trim());
    if (format === undefined) {
      format = headingSchema.safeParse(json).data?.format;
      if (format === undefined) throw fault('is not the UTF-8 output of `diffjury data export`');
      if (format !== FORMAT)
        throw fault(`has format ${format}, and this diffjury reads ${FORMAT}: upgrade it`);
      continue;
    }
    const entry = entrySchema.safeParse(json).data;
    const ending = entry ? undefined : endingSchema.safeParse(json).data;
    if (total !== undefined || !(entry ?? ending)) throw fault(`is damaged at line ${number}`);
    total = ending?.keys;
    if (!entry) continue;
    count += 1;
    yield entry;
  }
  if (total !== count) throw fault(format === undefined ? 'is empty' : 'is incomplete: export it again');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
