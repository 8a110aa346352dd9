import type { Git } from './git.js';

const TIMEOUT_MS = 20_000;

export async function findMentions(
  git: Git,
  tree: string,
  identifiers: readonly string[],
  extensions: readonly string[],
): Promise<Map<string, Set<string>>> {
  const paths = new Map(identifiers.map((identifier) => [identifier, new Set<string>()]));
  if (identifiers.length === 0) return paths;
  // One pattern is several times faster than as many fixed strings.
  // The longest come first, or Ruby's `valid?` would be taken for `valid`.
  const words = identifiers
    .toSorted((a, b) => b.length - a.length)
    .map((identifier) => identifier.replace(/[!-/:-@[-^`{-~]/g, '\\$&'))
    .join('|');
  const pattern = `(?<![\\w$])(?:${words})(?![\\w$])`;
  const output = await git.text(
    ['grep', '--text', '-z', '-o', '-P', '-e', pattern, tree, '--', ...extensions.map((end) => `*${end}`)],
    { allow: [1], timeoutMs: TIMEOUT_MS, env: { GIT_LITERAL_PATHSPECS: '0' } },
  );
  for (const [, name = '', word = ''] of output.matchAll(/([^\0]+)\0([^\n]*)\n?/gy)) {
    paths.get(word)?.add(name.slice(tree.length + 1));
  }
  return paths;
}
