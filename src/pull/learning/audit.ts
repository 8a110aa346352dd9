import { digest } from '../../domain/digest.js';
import { isCritical } from '../../domain/finding.js';
import { clip } from '../../domain/text.js';
import { type Authored, findDecidingVote, type Tracking, type Vote } from '../../domain/tracking.js';

/** An act that a policy can reserve. It stays on record when it is taken back. */
export interface AuditEntry extends Authored {
  act: 'dismiss' | 'ignore' | 'override' | 'forget all';
  via: Vote['via'];
  pull: number;
  /** A finding's id, a commit, or the id of the comment that forgot. */
  target: string;
  /** What it was done to, in words. */
  subject: string;
  reason?: string;
}

export const AUDIT_HEADINGS = ['Who', 'Act', 'Subject', 'Why'] as const;

/** The acts that stand on a pull request now. */
export function listAuditEntries(tracking: Tracking, pull: number): AuditEntry[] {
  const entries = tracking.findings.filter(isCritical).flatMap((finding): AuditEntry[] => {
    const vote = findDecidingVote(finding, tracking);
    if (!vote || vote.state === 'accepted') return [];
    const { by, at, via, reason } = vote;
    const act = vote.state === 'ignored' ? 'ignore' : 'dismiss';
    const subject = `${finding.file_path}: ${clip(finding.title ?? finding.description, 160)}`;
    return [{ act, via, pull, target: finding.id, subject, by, at, reason }];
  });
  if (!tracking.override) return entries;
  const { by, at, reason, head } = tracking.override;
  const subject = `the check of ${head.slice(0, 7)}`;
  return [...entries, { act: 'override', via: 'command', pull, target: head, subject, by, at, reason }];
}

export function auditId({ act, pull, target, by, at }: AuditEntry): string {
  return digest([act, pull, target, by, at], 16);
}

export function auditCells({ by, act, via, subject, reason }: AuditEntry): string[] {
  return [by, via === 'command' ? act : `${act} (${via})`, subject, reason ?? 'no reason given'];
}
