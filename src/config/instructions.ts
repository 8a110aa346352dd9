import { posix } from 'node:path';
import { z } from 'zod';
import { unique } from '../domain/collections.js';
import { globMatcher } from '../domain/globs.js';
import type { PolicySnapshot } from '../domain/snapshot.js';
import { readFrontMatter } from './front-matter.js';
import { type LinkedFile, LinkedFiles } from './linked-files.js';
import type { TextFile } from './default-branch-files.js';
import type { RepositoryConfig } from './repository.js';
import { oneOrMore, text } from './yaml-file.js';

export interface Instruction extends TextFile {
  appliesTo(path: string): boolean;
}

export interface Skill extends TextFile {
  name: string;
  description: string;
}

/** What a repository has written down for those who review it. */
export interface Guidance {
  /** The most specific first, since a small window cuts from the end. */
  instructions: Instruction[];
  styleGuides: TextFile[];
  skills: Skill[];
  notices: string[];
}

const GENERAL_FILES = ['{.github/,}REVIEW.md', '.github/copilot-instructions.md', '{.claude/,}CLAUDE.md'];

export async function loadGuidance(
  policy: PolicySnapshot,
  config: RepositoryConfig,
  changed: readonly string[],
): Promise<Guidance> {
  const files = new LinkedFiles(policy);
  const governsChange = (path: string): boolean => changed.some(isBeside(path));
  const read = (paths: string[]): Promise<LinkedFile[]> => files.read(paths);
  const [general, agents, scoped, skills, styleGuides] = await Promise.all([
    files.find(GENERAL_FILES).then(read),
    files.find(['**/AGENTS.md']).then((paths) => read(paths.filter(governsChange))),
    files.find(['.github/instructions/**/*.md']).then(read),
    files.find(['.github/skills/*/SKILL.md']).then(read),
    loadStyleGuides(files, config.style_guides),
  ]);

  const configured = config.instructions.map(({ paths, text }) => ({
    path: `diffjury.yml, for ${paths.join(', ')}`,
    text,
    appliesTo: globMatcher(paths),
  }));
  const written: Instruction[] = [
    ...scoped.flatMap((file) => scopedInstruction(file, files.notices)),
    ...agents
      .sort((a, b) => b.foundAt.length - a.foundAt.length)
      .map((file) => ({ ...file, appliesTo: isBeside(file.foundAt) })),
    ...general.map((file) => ({ ...file, appliesTo: () => true })),
  ];
  const isOfUse = (instruction: Instruction): boolean =>
    instruction.text.trim() !== '' && changed.some((path) => instruction.appliesTo(path));
  const instructions = [...configured, ...(await addImports(written.filter(isOfUse), files))].filter(isOfUse);
  const isGiven = (guide: TextFile): boolean =>
    instructions.some((given) => given.path === guide.path && changed.every((path) => given.appliesTo(path)));
  return {
    instructions,
    styleGuides: styleGuides.filter((guide) => !isGiven(guide)),
    skills: dropRepeats(skills).flatMap((file) => parseSkill(file, files.notices)),
    notices: unique(files.notices).sort(),
  };
}

/** An import applies where its importer does. A file that is reached in several ways is given once, for them all. */
async function addImports(written: readonly Instruction[], files: LinkedFiles): Promise<Instruction[]> {
  const byPath = new Map<string, Instruction>();
  for (const importer of written) {
    for (const { path, text } of await files.readWithImports(importer)) {
      const earlier = byPath.get(path);
      byPath.set(path, {
        path,
        text: earlier?.text ?? text,
        appliesTo: (changed) => importer.appliesTo(changed) || (earlier?.appliesTo(changed) ?? false),
      });
    }
  }
  return [...byPath.values()];
}

function dropRepeats(files: readonly LinkedFile[]): LinkedFile[] {
  return files.filter((file, index) => files.findIndex(({ path }) => path === file.path) === index);
}

function isBeside(file: string): (path: string) => boolean {
  const folder = posix.dirname(file);
  return (path) => folder === '.' || path.startsWith(`${folder}/`);
}

async function loadStyleGuides(files: LinkedFiles, patterns: readonly string[]): Promise<TextFile[]> {
  const found = await Promise.all(patterns.map((pattern) => files.find([pattern])));
  for (const pattern of patterns.filter((_, index) => found[index]?.length === 0)) {
    files.notices.push(`The style guide ${pattern} is not on the default branch.`);
  }
  return dropRepeats(await files.read(unique(found.flat()))).map(({ path, text }) => ({ path, text }));
}

const scopeSchema = z.object({
  applyTo: oneOrMore(text).default(['**']),
  excludeAgent: oneOrMore(text).default([]),
});

function scopedInstruction(file: TextFile, notices: string[]): Instruction[] {
  const parsed = readFrontMatter(file, scopeSchema, notices);
  if (!parsed || parsed.fields.excludeAgent.includes('code-review')) return [];
  const patterns = parsed.fields.applyTo.flatMap((list) => list.split(/\s*,\s*(?![^{]*\})/)).filter(Boolean);
  return [{ path: file.path, text: parsed.body, appliesTo: globMatcher(patterns) }];
}

const skillSchema = z.object({ name: text.optional(), description: text });

function parseSkill(file: LinkedFile, notices: string[]): Skill[] {
  const parsed = readFrontMatter(file, skillSchema, notices);
  if (!parsed) return [];
  const name = parsed.fields.name ?? posix.basename(posix.dirname(file.foundAt));
  return [{ path: file.path, name, description: parsed.fields.description, text: parsed.body }];
}
