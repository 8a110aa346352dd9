import { posix } from 'node:path';
import { z } from 'zod';
import { unique } from '../domain/collections.js';
import { globMatcher } from '../domain/globs.js';
import type { PolicySnapshot } from '../domain/snapshot.js';
import { readCursorRules } from './cursor-rules.js';
import { patternList, readFrontMatter } from './front-matter.js';
import { type LinkedFile, LinkedFiles } from './linked-files.js';
import type { Instruction, Skill, TextFile } from './default-branch-files.js';
import type { RepositoryConfig } from './repository.js';
import { oneOrMore, text } from './yaml-file.js';

/** What a repository has written down for those who review it. */
export interface Guidance {
  /** The most specific first, since the last lose most where room is short. */
  instructions: Instruction[];
  styleGuides: TextFile[];
  skills: Skill[];
  notices: string[];
}

/** Files that hold for a folder and all below it. Those written for reviews come first. */
const FOLDER_FILES = [
  '**/REVIEW.md',
  '**/.cursor/BUGBOT.md',
  '**/AGENTS.md',
  '.github/copilot-instructions.md',
  '**/CLAUDE.md',
];
/** What lies in a tool's own folder is about the folder above. */
const TOOL_FOLDER =
  /^\.github\/(?:REVIEW|copilot-instructions)\.md$|(?<![^/])\.(?:claude\/CLAUDE\.md|cursor\/(?:BUGBOT\.md|rules\/.+\.mdc))$/i;

export async function loadGuidance(
  policy: PolicySnapshot,
  config: RepositoryConfig,
  changed: readonly string[],
): Promise<Guidance> {
  const files = new LinkedFiles(policy);
  const governsChange = (path: string): boolean => changed.some((each) => each.startsWith(findFolder(path)));
  const read = (paths: string[]): Promise<LinkedFile[]> => files.read(paths);
  const readGoverning = (paths: string[]): Promise<LinkedFile[]> => read(paths.filter(governsChange));
  const [byFolder, cursorFiles, scoped, skills, styleGuides] = await Promise.all([
    findFolderFiles(files).then(readGoverning),
    files.find(['**/.cursor/rules/**/*.mdc']).then(readGoverning),
    files.find(['.github/instructions/**/*.md']).then(read),
    files.find(['.github/skills/*/SKILL.md']).then(read),
    loadStyleGuides(files, config.style_guides),
  ]);

  const configured = config.instructions.map(({ paths, text }) => ({
    path: `diffjury.yml, for ${paths.join(', ')}`,
    text,
    appliesTo: globMatcher(paths),
  }));
  const cursor = readCursorRules(
    cursorFiles.map((file) => ({ ...file, folder: findFolder(file.foundAt) })),
    files.notices,
  );
  const written: Instruction[] = [
    ...scoped.flatMap((file) => scopedInstruction(file, files.notices)),
    ...byFolder.map((file) => ({
      ...file,
      appliesTo: (path: string) => path.startsWith(findFolder(file.foundAt)),
    })),
    ...cursor.instructions,
  ];
  const isOfUse = (instruction: Instruction): boolean =>
    instruction.text.trim() !== '' && changed.some((path) => instruction.appliesTo(path));
  const instructions = [...configured, ...(await addImports(written.filter(isOfUse), files))].filter(isOfUse);
  const isGiven = (guide: TextFile): boolean =>
    instructions.some((given) => given.path === guide.path && changed.every((path) => given.appliesTo(path)));
  return {
    instructions,
    styleGuides: styleGuides.filter((guide) => !isGiven(guide)),
    skills: [...dropRepeats(skills).flatMap((file) => parseSkill(file, files.notices)), ...cursor.skills],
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

/** The deepest first. */
async function findFolderFiles(files: LinkedFiles): Promise<string[]> {
  const found = (await Promise.all(FOLDER_FILES.map((pattern) => files.find([pattern])))).flat();
  const depth = (path: string): number => findFolder(path).split('/').length;
  // Below the top, a `review.md` or a `claude.md` is a page of a manual or a command.
  const isPage = (path: string): boolean => depth(path) > 1 && /\/(?:[Rr]eview|[Cc]laude)\.md$/.test(path);
  return found.filter((path) => !isPage(path)).sort((a, b) => depth(b) - depth(a));
}

/** The folder that an instruction file is about, with its last slash. It is empty for the whole repository. */
function findFolder(path: string): string {
  return path.replace(TOOL_FOLDER, '').replace(/[^/]*$/, '');
}

async function loadStyleGuides(files: LinkedFiles, patterns: readonly string[]): Promise<TextFile[]> {
  const found = await Promise.all(patterns.map((pattern) => files.find([pattern])));
  for (const pattern of patterns.filter((_, index) => found[index]?.length === 0)) {
    files.notices.push(`The style guide ${pattern} is not on the default branch.`);
  }
  return dropRepeats(await files.read(unique(found.flat()))).map(({ path, text }) => ({ path, text }));
}

const scopeSchema = z.object({
  applyTo: patternList.default(['**']),
  excludeAgent: oneOrMore(text).default([]),
});

function scopedInstruction(file: TextFile, notices: string[]): Instruction[] {
  const parsed = readFrontMatter(file, scopeSchema, notices);
  if (!parsed || parsed.fields.excludeAgent.includes('code-review')) return [];
  return [{ path: file.path, text: parsed.body, appliesTo: globMatcher(parsed.fields.applyTo) }];
}

const skillSchema = z.object({ name: text.optional(), description: text });

function parseSkill(file: LinkedFile, notices: string[]): Skill[] {
  const parsed = readFrontMatter(file, skillSchema, notices);
  if (!parsed) return [];
  const name = parsed.fields.name ?? posix.basename(posix.dirname(file.foundAt));
  return [{ path: file.path, name, description: parsed.fields.description, text: parsed.body }];
}
