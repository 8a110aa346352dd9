import picomatch from 'picomatch';

/** Whether each `{` and `[` of a pattern is closed. One that is not would match nothing, in silence. */
export function isBalanced(pattern: string): boolean {
  const count = (bracket: string): number => pattern.replace(/\\./g, '').split(bracket).length;
  return count('{') === count('}') && count('[') === count(']');
}

/**
 * Reads patterns as `.gitignore` does, with braces too: one with no inner slash matches at any depth, a
 * folder's matches all that is in it, and the last to match wins, so `!` makes an exception.
 */
export function globMatcher(patterns: readonly string[]): (path: string) => boolean {
  const rules = patterns.map((pattern) => {
    const negated = pattern.startsWith('!');
    // picomatch would read `app/(auth)` as a regular expression's group.
    const glob = pattern
      .slice(Number(negated))
      .replace(/\/$/, '')
      .replace(/(?<!\\)[()|]/g, '\\$&');
    const rooted = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    return { negated, matches: picomatch([rooted || '**', `${rooted}/**`], { dot: true, nocase: true }) };
  });
  return (path) => rules.findLast((rule) => rule.matches(path))?.negated === false;
}
