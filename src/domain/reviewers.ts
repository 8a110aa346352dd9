/** What a changed file holds, as far as that decides who reviews it. */
export type Subject = 'program' | 'configuration' | 'documentation' | 'stylesheet' | 'locale' | 'fixture';

export interface ReviewerScope {
  /** A change to any of these seats the reviewer. */
  judges: readonly Subject[];
  /** What it is also shown once it is seated. */
  alsoReads?: readonly Subject[];
}

/** The built-in reviewers, and the files that concern each. Each has a prompt in `prompts/`. */
export const BUILT_IN_REVIEWERS: Readonly<Record<string, ReviewerScope>> = {
  security: { judges: ['program', 'configuration'] },
  correctness: { judges: ['program', 'stylesheet'], alsoReads: ['configuration'] },
  performance: { judges: ['program'] },
  test: { judges: ['program', 'fixture'] },
  style: { judges: ['program', 'configuration', 'documentation', 'stylesheet', 'locale'] },
};

/** Roles that call a model and are not specialist reviewers. No custom reviewer may bear their names. */
export const OTHER_ROLES = ['verifier', 'answerer', 'judge', 'general'] as const;

/** Roles whose names a custom reviewer may bear too, since repositories may already be using them. */
export const UNRESERVED_ROLES = ['editor', 'grader', 'plain'] as const;
