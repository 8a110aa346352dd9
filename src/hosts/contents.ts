import { z } from 'zod';

const entrySchema = z.object({ content: z.string().nullish(), target: z.string().nullish() });

/** The text in an answer of GitHub's or Gitea's `contents` route: a file's, or a link's target. A folder has none. */
export function decodeContents(entry: unknown): string | undefined {
  const { content, target } = entrySchema.safeParse(entry).data ?? {};
  if (typeof content !== 'string') return target ?? undefined;
  return new TextDecoder().decode(Buffer.from(content, 'base64'));
}
