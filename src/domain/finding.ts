import { digest } from './digest.js';

export const SEVERITIES = ['critical', 'major', 'minor', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export type Side = 'head' | 'base';

export interface Place {
  file_path: string;
  line_start: number;
  line_end: number;
}

interface Statement extends Place {
  category: string;
  severity: Severity;
  description: string;
  suggestion: string;
  confidence: number;
  title?: string;
  rule?: string;
  quote?: string;
  replacement?: string;
}

/** What a reviewer or an analyzer says, before it is held against the code. */
export interface Claim extends Statement {
  source: string;
  /** Set by analyzers, whose lines are exact. A model's claim is placed by its quotation. */
  side?: Side;
  also_at?: Place[];
}

/** A claim that was placed in the code. Its `quote` is the whole of its lines, as the file has them. */
export interface Finding extends Statement {
  id: string;
  side: Side;
  sources: string[];
  also_at: Place[];
  /** `replacement` was applied to the file, and the file still parses. */
  replacement_applies?: boolean;
}

export interface Withheld extends Finding {
  reason: string;
}

export const OTHER_RULE = 'other';

export function isCritical({ severity }: Pick<Finding, 'severity'>): boolean {
  return severity === 'critical';
}

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

export function overlap(a: Place, b: Place): boolean {
  return a.file_path === b.file_path && a.line_start <= b.line_end && b.line_start <= a.line_end;
}

export function toPlace({ file_path, line_start, line_end }: Place): Place {
  return { file_path, line_start, line_end };
}

/** Compares by code unit, so that an order never depends on the machine's locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function byPlace(a: Place, b: Place): number {
  return compareText(a.file_path, b.file_path) || a.line_start - b.line_start || a.line_end - b.line_end;
}

export function worstFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    b.confidence - a.confidence ||
    byPlace(a, b) ||
    compareText(a.id, b.id)
  );
}

/** Gives a finding another id if its own is in `taken`, and adds the one that it keeps. */
export function withFreeId<Each extends Finding>(finding: Each, taken: Set<string>): Each {
  let { id } = finding;
  while (taken.has(id)) id = digest(id, id.length);
  taken.add(id);
  return { ...finding, id };
}
