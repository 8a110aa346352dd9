import type { Severity } from '../../domain/finding.js';
import { FAULTS } from './tables/faults.js';
import { clip, oneLine } from '../../domain/text.js';
import type { Lines } from './code/program.js';
import type { Versions } from './versions.js';

export const RULE_NAMES = [
  ...(Object.keys(FAULTS) as (keyof typeof FAULTS)[]),
  'removed-guard',
  'missing-authorization',
  'regex-anchor',
  'insecure-transport',
  'weak-crypto',
  'incomplete-sanitization',
  'focused-test',
  'skipped-test',
  'weakened-assertion',
] as const;

/** What a rule finds. All lines are lines of the head. */
export interface Problem {
  rule: (typeof RULE_NAMES)[number];
  severity: Severity;
  confidence: number;
  title: string;
  description: string;
  suggestion: string;
  at: Lines;
  related?: Lines[];
}

export type Rule = (versions: Versions) => Problem[] | Promise<Problem[]>;

const MAX_QUOTED = 60;

/** Code as a description cites it. */
export function quoted(code: string): string {
  return `\`${clip(oneLine(code).replaceAll('`', "'"), MAX_QUOTED)}\``;
}
