import { posix } from 'node:path';
import { z } from 'zod';
import { globMatcher } from '../domain/globs.js';
import type { Snapshot } from '../domain/snapshot.js';
import { type PolicyFile, PolicyFiles } from './policy-files.js';
import type { RepositoryConfig } from './repository.js';
import { oneOrMore, parseYaml, text } from './yaml-file.js';

export interface Instruction extends PolicyFile {
  appliesTo(path: string): boolean;
}

export interface Skill extends PolicyFile {
  name: string;
  description: string;
}

/** What a repository has written down for those who review it. */
export interface Guidance {
  /** The most specific first, since a small window cuts from the end. */
  instructions: Instruction[];
  styleGuides: PolicyFile[];
  skills: Skill[];
  notices: string[];
}

const GENERAL_FILES = ['{.github/,}REVIEW.md', '.github/copilot-instructions.md', '{.claude/,}CLAUDE.md'];

export async function loadGuidance(
  policy: Snapshot,
  config: RepositoryConfig,
  changed: readonly string[],
): Promise<Guidance> {
  const files = new PolicyFiles(policy);
  const governsChange = (path: string): boolean => changed.some(isBeside(path));
  // `CLAUDE.md` is commonly a link to `AGENTS.md`, which is read under its own name.
  const read = async (paths: string[]): Promise<PolicyFile[]> => {
    const links = await Promise.all(paths.map((path) => files.isLink(path)));
    return files.read(paths.filter((_, index) => !links[index]));
  };
  const [general, agents, scoped, skills, styleGuides] = await Promise.all([
    files.find(GENERAL_FILES).then(read),
    files.find(['**/AGENTS.md']).then((paths) => read(paths.filter(governsChange))),
    files.find(['.github/instructions/**/*.md']).then(read),
    files.find(['.github/skills/*/SKILL.md']).then(read),
    loadStyleGuides(files, config.style_guides),
  ]);

  const instructions: Instruction[] = [
    ...config.instructions.map(({ paths, text }) => ({
      path: `diffjury.yml, for ${paths.join(', ')}`,
      text,
      appliesTo: globMatcher(paths),
    })),
    ...scoped.flatMap((file) => scopedInstruction(file, files.notices)),
    ...agents
      .sort((a, b) => b.path.length - a.path.length)
      .map((file) => ({ ...file, appliesTo: isBeside(file.path) })),
    ...general.map((file) => ({ ...file, appliesTo: () => true })),
  ];
  return {
    instructions: instructions.filter(
      (instruction) => instruction.text.trim() && changed.some((path) => instruction.appliesTo(path)),
    ),
    styleGuides,
    skills: skills.flatMap((file) => parseSkill(file, files.notices)),
    notices: files.notices.sort(),
  };
}

function isBeside(file: string): (path: string) => boolean {
  const folder = posix.dirname(file);
  return (path) => folder === '.' || path.startsWith(`${folder}/`);
}

async function loadStyleGuides(files: PolicyFiles, patterns: readonly string[]): Promise<PolicyFile[]> {
  const found = await Promise.all(patterns.map((pattern) => files.find([pattern])));
  for (const pattern of patterns.filter((_, index) => found[index]?.length === 0)) {
    files.notices.push(`The style guide ${pattern} is not on the default branch.`);
  }
  return files.read([...new Set(found.flat())]);
}

const scopeSchema = z.object({
  applyTo: oneOrMore(text).default(['**']),
  excludeAgent: oneOrMore(text).default([]),
});

function scopedInstruction(file: PolicyFile, notices: string[]): Instruction[] {
  const parsed = withFrontMatter(file, scopeSchema, notices);
  if (!parsed || parsed.fields.excludeAgent.includes('code-review')) return [];
  const patterns = parsed.fields.applyTo.flatMap((list) => list.split(/\s*,\s*(?![^{]*\})/)).filter(Boolean);
  return [{ path: file.path, text: parsed.body, appliesTo: globMatcher(patterns) }];
}

const skillSchema = z.object({ name: text.optional(), description: text });

function parseSkill(file: PolicyFile, notices: string[]): Skill[] {
  const parsed = withFrontMatter(file, skillSchema, notices);
  if (!parsed) return [];
  const name = parsed.fields.name ?? posix.basename(posix.dirname(file.path));
  return [{ path: file.path, name, description: parsed.fields.description, text: parsed.body }];
}

function withFrontMatter<Fields>(
  file: PolicyFile,
  schema: z.ZodType<Fields>,
  notices: string[],
): { fields: Fields; body: string } | undefined {
  // The opening `---` stays in the YAML, where it is harmless, so that problems name the file's own lines.
  const [whole = '', yaml = ''] = /^(\s*---[ \t]*\n(?:[^]*?\n)??)---[ \t]*(?:\n|$)/.exec(file.text) ?? [];
  const parsed = parseYaml(
    yaml,
    z.preprocess((fields) => fields ?? {}, schema),
  );
  if (!parsed.problems) return { fields: parsed.value, body: file.text.slice(whole.length).trim() };
  notices.push(`${file.path} was not used: ${parsed.problems.join('; ')}.`);
  return undefined;
}
