import { posix } from 'node:path';
import { z } from 'zod';
import { globMatcher } from '../domain/globs.js';
import type { Instruction, Skill, TextFile } from './default-branch-files.js';
import { patternList, readFrontMatter } from './front-matter.js';
import { flag } from './yaml-file.js';

/** An `.mdc` file, and the folder that holds its `.cursor`: empty, or with its last slash. */
type RuleFile = TextFile & { folder: string };

const ruleSchema = z.object({
  description: z.string().trim().catch(''),
  globs: patternList.default([]),
  alwaysApply: flag.nullish(),
});

/**
 * Cursor's rules, each as Cursor applies it: always, to the files that match, or when a model asks for it by its
 * description. One with none of the three is only for a person to call up.
 */
export function readCursorRules(
  files: readonly RuleFile[],
  notices: string[],
): { instructions: Instruction[]; skills: Skill[] } {
  const [matched, always, skills]: [Instruction[], Instruction[], Skill[]] = [[], [], []];
  for (const { path, text, folder } of files) {
    const parsed = readFrontMatter({ path, text }, ruleSchema, notices);
    if (!parsed?.body) continue;
    const { description, globs, alwaysApply } = parsed.fields;
    const isInside = (changed: string): boolean => changed.startsWith(folder);
    if (alwaysApply) always.push({ path, text: parsed.body, appliesTo: isInside });
    else if (globs.length > 0) {
      const matches = globMatcher(globs);
      matched.push({
        path,
        text: `This holds for ${globs.join(', ')}.\n\n${parsed.body}`,
        // People write a nested rule's patterns from its own folder, and from the top too.
        appliesTo: (changed) => isInside(changed) && [changed.slice(folder.length), changed].some(matches),
      });
    } else if (description)
      skills.push({ path, name: folder + posix.basename(path, '.mdc'), description, text: parsed.body });
  }
  return { instructions: [...matched, ...always], skills };
}
