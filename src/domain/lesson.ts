import type { Severity } from './finding.js';
import type { Role } from './roles.js';

/** Something that a repository's maintainers have taught, with the pull request that it came from. */
export interface Lesson {
  id: string;
  /** A dismissed finding; a problem that a review missed; a rule to remember. */
  kind: 'dismissed' | 'missed' | 'rule';
  text: string;
  pull: number;
  by: string;
  role?: Role;
  at: string;
  path?: string;
  category?: string;
  rule?: string;
  /** Of a dismissed finding: its code without layout, how severe it was said to be, and why it was wrong. */
  code?: string;
  severity?: Severity;
  reason?: string;
}
