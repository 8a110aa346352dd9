import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { z } from 'zod';
import { SEVERITIES, worstFirst } from '../domain/finding.js';
import { ROLES } from '../domain/roles.js';
import type { TrackedFinding, Tracking } from '../domain/tracking.js';

/** Under half of a comment, which leaves the rest to what people read. */
export const STATE_ROOM = 28_000;
const MOST_BYTES = 8 * 1024 * 1024;
const QUALITY = 9;

const line = z.int().nonnegative();
const id = z.string().regex(/^\w+$/);
const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const place = z.object({ file_path: z.string(), line_start: line, line_end: line });

const tally = z.object({
  id,
  file_path: z.string(),
  side: z.enum(['head', 'base']),
  category: z.string(),
  severity: z.enum(SEVERITIES),
  rule: z.string().optional(),
});

// A replacement is not kept: it is large, and is offered only by the review that made it.
const findingSchema = place.extend({
  ...tally.shape,
  description: z.string(),
  suggestion: z.string(),
  confidence: z.number(),
  title: z.string().optional(),
  quote: z.string().optional(),
  sources: z.array(z.string()),
  also_at: z.array(place),
  editing: z.object({ raised: z.array(tally), separate: z.boolean() }).optional(),
  commit: sha,
  firstSeen: place.extend({ base: sha, head: sha, at: z.string() }),
  promptVersion: z.string(),
  marks: z.object({
    basePath: z.string(),
    copies: z.int(),
    neighbours: z.string(),
    leadIn: z.string(),
    change: z.string(),
    tests: z.string().optional(),
  }),
  votes: z.array(
    z.object({
      state: z.enum(['false_positive', 'ignored', 'accepted']),
      via: z.enum(['reaction', 'resolution']),
      by: z.string(),
      role: z.enum(ROLES).optional(),
      at: z.iso.datetime({ offset: true }),
    }),
  ),
  fixed: z.object({ head: sha, at: z.string() }).optional(),
}) satisfies z.ZodType<TrackedFinding>;

/** Comments in the wild hold this format. A change that cannot read them needs a new version. */
const stateSchema = z.object({
  version: z.literal(1),
  findings: z.array(findingSchema),
  // A comment's text is read from the host.
  comments: z.array(
    z.object({
      id,
      findingIds: z.array(id),
      resolved: z.boolean().optional(),
      resolvedBy: z.string().optional(),
    }),
  ),
});

export type SavedState = z.output<typeof stateSchema>;

/** What does not fit is left out, the least missed first. */
export function packState({ findings, comments }: Pick<Tracking, 'findings' | 'comments'>): string {
  const commented = new Set(comments.flatMap(({ findingIds }) => findingIds));
  // Any other finding is simply found again, and has no comment that could be repeated.
  const need = (finding: TrackedFinding): number =>
    (commented.has(finding.id) ? 2 : 0) + (finding.fixed ? 0 : 1);
  const ranked = findings.toSorted((a, b) => need(b) - need(a) || worstFirst(a, b));

  for (let count = ranked.length; ; count = Math.floor(count * 0.8)) {
    const kept = ranked.slice(0, count);
    const ids = new Set(kept.map((finding) => finding.id));
    const theirs = comments.filter(({ findingIds }) => findingIds.some((each) => ids.has(each)));
    const json = Buffer.from(
      JSON.stringify(stateSchema.parse({ version: 1, findings: kept, comments: theirs })),
    );
    const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY };
    const packed = brotliCompressSync(json, { params }).toString('base64');
    if (packed.length <= STATE_ROOM && json.length <= MOST_BYTES) return packed;
  }
}

/** Undefined for a state that was damaged, or written by a later version. */
export function unpackState(packed: string): SavedState | undefined {
  try {
    const json = brotliDecompressSync(Buffer.from(packed, 'base64'), { maxOutputLength: MOST_BYTES });
    return stateSchema.parse(JSON.parse(json.toString()));
  } catch {
    return undefined;
  }
}
