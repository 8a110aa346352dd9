import { z } from 'zod';
import { unique } from '../domain/collections.js';
import { SEVERITIES, type Severity } from '../domain/finding.js';
import { isBalanced } from '../domain/globs.js';
import { BUILT_IN_REVIEWERS, OTHER_ROLES } from '../domain/reviewers.js';
import type { Reservation } from '../domain/roles.js';
import { choice, flag, oneOrMore, section, text } from './yaml-file.js';

export const GITHUB_CONFIG_PATHS = ['.github/diffjury.yml', '.github/diffjury.yaml'] as const;
/** The first that exists is used. */
export const CONFIG_PATHS = [...GITHUB_CONFIG_PATHS, '.diffjury.yml', '.diffjury.yaml'] as const;

export const patterns = oneOrMore(
  text
    .refine(isBalanced, { error: ({ input }) => `"${String(input)}" has a bracket that is not closed` })
    .refine(
      (pattern) => !pattern.includes('\uFFFD'),
      'has a letter that is not UTF-8. Save the file as UTF-8',
    )
    .refine((pattern) => !/, [^}]*$/.test(pattern) || !/[*/]/.test(pattern), {
      error: ({ input }) => `"${String(input)}" is several patterns in one. Write them as a list`,
    }),
);
const BUILT_IN = Object.keys(BUILT_IN_REVIEWERS);
const RESERVED = new Set<string>([...BUILT_IN, ...OTHER_ROLES]);

const customReviewer = section({
  name: text
    .toLowerCase()
    .regex(/^[a-z][a-z0-9_-]{0,39}$/, 'expected up to 40 letters, digits, - and _')
    .refine((name) => !RESERVED.has(name), 'is the name of a built-in role'),
  paths: patterns.default(['**']).describe('The files that it reads.'),
  prompt: text.describe('What it looks for.'),
});

const confidence = z.number().min(0).max(1);

const override = section({
  paths: patterns.describe('The files that it holds for.'),
  min_severity: choice(SEVERITIES).optional(),
  min_confidence: confidence.optional(),
  reviewers: switches('style').optional(),
  rules: switches('removed-guard').optional(),
});

const fields = {
  extends: choice(['owner']).optional().describe("Lays this file over the owner's, key by key."),
  reviewers: switches('style').default({}).describe('Switches reviewers on or off by name.'),
  rules: switches('removed-guard').default({}).describe('Switches rules on or off by name.'),
  custom_reviewers: oneOrMore(customReviewer).default([]).describe('Reviewers of your own.'),
  ignore: patterns.default([]).describe('Paths that are not reviewed.'),
  never_send: patterns.default([]).describe('Paths that only the analyzers read, and no model.'),
  overrides: oneOrMore(override).default([]).describe('Other settings for some paths. A later one wins.'),
  min_severity: choice(SEVERITIES).default('info').describe('Less severe findings are withheld.'),
  min_confidence: confidence.default(0.6).describe('Minor and info findings under it are withheld.'),
  max_inline_comments: z.int().min(0).max(100).default(15).describe('The most inline comments open at once.'),
  overview: flag.default(true).describe('Whether the summary says what the change does.'),
  language: text.max(40).optional().describe('The language in which reviewers write.'),
  style_guides: patterns.default([]).describe('Files that the style reviewer holds a change to.'),
  instructions: oneOrMore(
    z.preprocess(
      (input) => (typeof input === 'string' ? { text: input } : input),
      section({ paths: patterns.default(['**']), text }),
    ),
  )
    .default([])
    .describe('What reviewers should know about some paths.'),
  fail_on: choice([...SEVERITIES, 'never'])
    .default('never')
    .describe('The check fails while a finding this severe is open.'),
  fail_on_risk: z.int().min(0).max(100).optional().describe('The check fails at this risk score or above.'),
  trigger: choice(['auto', 'label', 'request']).default('auto').describe('When a pull request is reviewed.'),
  label: text.default('diffjury').describe('The label for `trigger: label`.'),
  base_branches: patterns.optional().describe('Only pull requests into these branches are reviewed.'),
  ignore_authors: oneOrMore(text).default([]).describe('Accounts whose pull requests are not reviewed.'),
  pause_after_reviews: z.int().positive().optional().describe('A pull request pauses itself after so many.'),
  shadow: flag.default(false).describe('Reviews are made and stored, and nothing is written to the host.'),
  review_drafts: flag.default(false).describe('Whether drafts are reviewed.'),
  review_bots: flag.default(false).describe("Whether dependency bots' pull requests are reviewed."),
  authors_can_dismiss: flag
    .default(false)
    .describe('Whether authors may clear what blocks their own pull requests.'),
};

/** What a file can say. */
export type FileSettings = z.output<z.ZodObject<typeof fields>>;

export const CONFIG_KEYS = Object.keys(fields) as (keyof FileSettings)[];

/** `.github/diffjury.yml`. It can never name a command, an address or a key, nor raise a budget. */
export const repositoryConfigSchema = buildConfigSchema([]);

/** `inherited` names the owner's custom reviewers, which the file may switch too. */
export function buildConfigSchema(inherited: readonly string[]): z.ZodType<FileSettings> {
  return section(fields).superRefine((config, context) => {
    const complain = (path: PropertyKey[], message: string): void =>
      context.addIssue({ code: 'custom', path, message });
    const own = config.custom_reviewers.map(({ name }) => name);
    for (const [index, name] of own.entries())
      if (own.indexOf(name) < index) complain(['custom_reviewers', index, 'name'], 'is used twice');

    const names = unique([...BUILT_IN, ...own, ...inherited]);
    for (const name of Object.keys(config.reviewers).filter((reviewer) => !names.includes(reviewer)))
      complain(['reviewers', name], `is not one of ${names.join(', ')}`);
  });
}

/** The keys that say which findings are shown. */
export type Filters = Pick<
  FileSettings,
  'reviewers' | 'rules' | 'overrides' | 'min_severity' | 'min_confidence'
>;

/** The settings that hold for a repository: its file, its owner's and the operator's policy together. */
export interface RepositoryConfig extends FileSettings {
  /** A file's gate, or its `ignore` or `never_send`, could not be read. */
  isGateUnknown?: boolean;
  isIgnoreUnknown?: boolean;
  /** The policy's gate. The other keys have been made to honour it. */
  floor?: Severity;
  /** The repository's own filters, which still hold for findings that are less severe than `floor`. */
  belowFloor?: Filters;
  /** Under `floor`, only these of the paths in `never_send` can pass with no model having read them. */
  mayGoUnsent?: string[];
  who_may_clear_critical?: Reservation;
}

export const DEFAULT_CONFIG: RepositoryConfig = repositoryConfigSchema.parse({});

/** Names in any letter case, each on or off. */
function switches(example: string): z.ZodType<Record<string, boolean>> {
  return z.preprocess(
    (input) =>
      isMapping(input)
        ? Object.fromEntries(Object.entries(input).map(([name, on]) => [name.toLowerCase(), on]))
        : input,
    z.record(z.string(), flag, `expected a mapping such as { ${example}: false }`),
  );
}

function isMapping(input: unknown): input is Record<string, unknown> {
  return typeof input === 'object' && input !== null && !Array.isArray(input);
}
