import { isProof } from '../../analysis/basis.js';
import { tallyAsRaised } from '../../domain/editing.js';
import { ReviewFailure } from '../../domain/errors.js';
import { listOpenFindings, type TrackedFinding, type Withdrawal } from '../../domain/tracking.js';
import { describeKept, describeWithdrawal, explainWhoMay, KEPT } from '../../render/concession.js';
import { paragraphs } from '../../render/markdown.js';
import { RecordedJob } from '../../review/job.js';
import { findEvidence } from '../../review/passes/evidence.js';
import { askVerifier } from '../../review/passes/verify.js';
import type { PullContext } from '../context.js';
import { checkMayDismiss } from '../permissions.js';
import type { UserComment } from '../ports/conversation.js';
import type { PullRecord } from '../record.js';
import type { Asker } from './answerer.js';

/** Of one thread, for one reply. Each costs a call. */
const MOST_VERIFIED = 5;

export interface Concession {
  comment: UserComment;
  /** The findings that the comment is about, as `record` has them. */
  findings: readonly TrackedFinding[];
  record: PullRecord;
  /** What the answerer said. */
  answer: string;
}

/**
 * Withdraws what the answerer has conceded, and gives the Markdown that says what became of it. The thread can
 * talk the answerer round, so the verifier decides, which is not shown the thread and must quote code.
 */
export async function concede(context: PullContext, concession: Concession, asker: Asker): Promise<string> {
  const { comment, record } = concession;
  const open = listOpenFindings(record);
  // A job that is run again finds its own withdrawals.
  const findings = concession.findings.filter(
    (finding) => open.includes(finding) || finding.withdrawn?.at === comment.at,
  );
  if (findings.length === 0) return '';
  const refusal = await checkMayDismiss(context, record, comment.by, findings);
  if (refusal) return explainWhoMay(findings, refusal);
  if (comment.isEdited) return describeKept(findings, KEPT.edited);

  const outcomes: string[] = [];
  for (const finding of findings.slice(0, MOST_VERIFIED))
    outcomes.push(await withdrawIfRefuted(context, finding, concession, asker));
  const rest = findings.slice(MOST_VERIFIED);
  return paragraphs([...outcomes, rest.length > 0 && describeKept(rest, KEPT.unchecked)]);
}

async function withdrawIfRefuted(
  { store }: PullContext,
  finding: TrackedFinding,
  concession: Concession,
  asker: Asker,
): Promise<string> {
  const { comment, record } = concession;
  if (finding.withdrawn?.at === comment.at) return describeWithdrawal(finding, finding.withdrawn);
  const refutation = await refute(finding, concession.answer, asker).catch((error: unknown) => {
    if (!(error instanceof ReviewFailure)) throw error;
    return `the second look could not be made: ${error.message}`;
  });
  if (typeof refutation === 'string') return describeKept([finding], refutation);

  const isAuthorsWord = comment.by.toLowerCase() === record.author.toLowerCase();
  const withdrawn = { ...refutation, at: comment.at, isAuthorsWord };
  let isCurrent = false;
  await store.change((latest) => {
    const same = latest.findings.find(({ id }) => id === finding.id);
    isCurrent = latest.outcome?.head === record.outcome?.head && same?.severity === finding.severity;
    if (same && isCurrent) same.withdrawn = withdrawn;
  });
  return isCurrent ? describeWithdrawal(finding, withdrawn) : describeKept([finding], KEPT.overtaken);
}

/** The code that refutes a finding, or else why it stands. */
async function refute(
  finding: TrackedFinding,
  doubt: string,
  { agent, workspace, run }: Asker,
): Promise<Pick<Withdrawal, 'reason' | 'evidence'> | string> {
  if (tallyAsRaised(finding).some(({ rule }) => isProof({ rule, sources: finding.sources })))
    return KEPT.proof;
  const file = workspace.files.get(finding.file_path);
  if (!file) return KEPT.unchecked;
  const job = new RecordedJob(`verifier-${finding.id}`, run);
  const {
    verdict,
    reason,
    quote = '',
  } = await askVerifier(agent, { ...finding, doubt }, file, workspace, job);
  if (verdict !== 'refuted') return `a second look did not bear this out${reason && `: ${reason}`}`;
  const path = await findEvidence(quote, file, workspace.comparison.head);
  return path ? { reason, evidence: { path, quote, isChanged: workspace.files.has(path) } } : KEPT.unquoted;
}
