import { z } from 'zod';
import type { TextFile } from './default-branch-files.js';
import { oneOrMore, parseYaml } from './yaml-file.js';

/** Undefined, with a notice, when the front matter cannot be read. */
export function readFrontMatter<Fields>(
  file: TextFile,
  schema: z.ZodType<Fields>,
  notices: string[],
): { fields: Fields; body: string } | undefined {
  // The opening `---` stays in the YAML, where it is harmless, so that problems name the file's own lines.
  const [whole = '', yaml = ''] = /^(\s*---[ \t]*\n(?:[^]*?\n)??)---[ \t]*(?:\n|$)/.exec(file.text) ?? [];
  const parsed = parseYaml(
    quoteBareValues(yaml),
    z.preprocess((fields) => fields ?? {}, schema),
  );
  if (!parsed.problems) return { fields: parsed.value, body: file.text.slice(whole.length).trim() };
  notices.push(`${file.path} was not used: ${parsed.problems.join('; ')}.`);
  return undefined;
}

/** Editors take these as they are typed, while to YAML `*` starts an alias, `!` a tag, and `{` or `: ` a mapping. */
function quoteBareValues(yaml: string): string {
  const quote = (_line: string, lead: string, value: string): string => lead + JSON.stringify(value);
  return yaml
    .replace(
      /^((?:applyTo|globs):[ \t]+)(\[.*\]|["'].*["'])(?:[ \t]+#.*|[ \t]*)$/gm,
      (line, lead: string, list: string) =>
        quote(
          line,
          lead,
          list
            .replace(/^\[(.*)\]$/, '$1')
            .replace(/["']/g, '')
            .trim(),
        ),
    )
    .replace(/^((?:applyTo|globs):[ \t]+|[ \t]*-[ \t]+)([*!{].*?)(?:[ \t]+#.*|[ \t]*)$/gm, quote)
    .replace(/^(description:[ \t]+)(?!".*"\s*$|'.*'\s*$)([^\s|>].*)$(?!\n[ \t]+\S)/gm, quote);
}

/** Patterns as editors write them: a list, or one text with commas between them. */
export const patternList: z.ZodType<string[]> = oneOrMore(z.string('expected text')).transform((lists) =>
  lists.flatMap((list) => list.trim().split(/\s*,\s*(?![^{]*\})/)).filter(Boolean),
);
