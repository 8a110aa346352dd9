/** Past a limit the rest is still reviewed, and the report names what was left out. */
export const LIMITS = {
  changedFiles: 3000,
  fileBytes: 1024 * 1024,
  /** A changed file is read up to this size, as long as its changed lines are within `fileBytes`. */
  changedFileBytes: 8 * 1024 * 1024,
  policyFileBytes: 256 * 1024,
  contextLines: 20,
  /** The most of a diff that one prompt holds. */
  diffTokens: 60_000,
  /** The share of a model's window that a conversation may fill. */
  windowShare: 0.6,
  /** The most calls of one reviewer, by its model. The last must answer. */
  rounds: { small: 2, large: 4 },
  toolResultCharacters: 8000,
} as const;
