/**
 * The hidden last words of each comment, by which it is known again. Anyone can write them, so they count
 * only in a comment by our own account.
 */
export type Marker =
  | { kind: 'summary'; value?: string }
  /** The ids of its findings, joined by commas. */
  | { kind: 'findings'; value: string }
  /** The id of the comment that it answers, or a name for the act that it explains. */
  | { kind: 'reply'; value: string };

const MARKER = /<!-- diffjury:v1 (summary|findings|reply)(?:=([\w,]+|[\w+/=]+))? -->\s*$/;

export function markerText({ kind, value }: Marker): string {
  return `<!-- diffjury:v1 ${kind}${value ? `=${value}` : ''} -->`;
}

/** The value of the comment's marker if it is of this kind, which is '' for one that has none. */
export function markerIn(body: string, kind: Marker['kind']): string | undefined {
  const match = MARKER.exec(body);
  return match?.[1] === kind ? (match[2] ?? '') : undefined;
}
