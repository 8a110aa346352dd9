import { CREDENTIAL_RULE } from '../../analysis/secrets/analyzer.js';
import type { EarlierReviews, EditorDecision } from '../../domain/editing.js';
import { type Finding, isAtLeast } from '../../domain/finding.js';
import { squeeze } from '../../domain/text.js';
import type { PassContext } from '../passes/pass.js';
import { weighStakes } from '../passes/stakes.js';
import { changeDigest } from '../result-keys.js';

/** A finding that is not up for editing, and that a new one may repeat. */
export interface Known {
  finding: Finding;
  state: 'posted' | 'dismissed' | 'comment' | 'note';
}

/** What the editor is to decide on, and what it must heed. */
export interface EditorTask {
  /** The worst first. */
  findings: readonly Finding[];
  known: readonly Known[];
  /** Whether a finding is already on the pull request, and what became of it there. */
  findState: (finding: Finding) => 'posted' | 'dismissed' | undefined;
  isProtected: (finding: Finding) => boolean;
  digestChange: (finding: Finding) => string;
}

/** Parts the findings whose stored decision still holds from those that the editor must be asked about. */
export function prepareEditorTask(
  findings: readonly Finding[],
  stored: readonly (EditorDecision | undefined)[],
  context: PassContext,
): { task: EditorTask; settled: Map<Finding, EditorDecision> } {
  const { workspace, earlier } = context;
  const findState: EditorTask['findState'] = (finding) => {
    const twin = findTwin(finding, earlier);
    return twin && (twin.dismissed ? 'dismissed' : 'posted');
  };
  const digestChange = ({ file_path }: Finding): string => {
    const file = workspace.files.get(file_path);
    return file ? changeDigest(file) : '';
  };
  const { isProtected } = weighStakes(findings, context);
  const holds = (finding: Finding, { sameAs }: EditorDecision): boolean => {
    if (!sameAs) return true;
    const lead =
      findings.find(({ id }) => id === sameAs.id) ??
      // One that was not found again may have been fixed, and the fix may have answered this one too.
      earlier.findings.find((each) => each.id === sameAs.id && digestChange(each) === sameAs.change);
    if (!lead) return false;
    const known: Known = { finding: lead, state: findState(lead) ?? 'comment' };
    return sameAs.isNamed || !isProtected(finding) || mayJoin(finding, known, { findState, isProtected });
  };

  const settled = new Map(
    findings.flatMap((finding, index) => {
      const decision = stored[index];
      return decision && holds(finding, decision) ? [[finding, decision] as const] : [];
    }),
  );
  const foundAgain = new Set(findings.map((finding) => findTwin(finding, earlier)));
  const known: Known[] = [
    ...earlier.findings
      .filter((finding) => !foundAgain.has(finding))
      .map((finding): Known => ({ finding, state: finding.dismissed ? 'dismissed' : 'posted' })),
    ...[...settled]
      .filter(([, { sameAs }]) => !sameAs)
      .map(([finding, { placement }]) => ({ finding, state: findState(finding) ?? placement })),
  ];
  return {
    task: {
      findings: findings.filter((finding) => !settled.has(finding) && workspace.screen.shows(finding)),
      known: known.filter(({ finding }) => workspace.screen.shows(finding)),
      findState,
      isProtected,
      digestChange,
    },
    settled,
  };
}

/** A secret is put behind no other finding, and a protected one behind none that is dismissed or milder. */
export function mayJoin(
  finding: Finding,
  lead: Known,
  task: Pick<EditorTask, 'findState' | 'isProtected'>,
): boolean {
  if (task.findState(finding) || finding.rule === CREDENTIAL_RULE) return false;
  if (!task.isProtected(finding)) return true;
  // A comment that is already posted would not name it, so only one of its own kind can stand for it.
  if (finding.severity === 'critical' && isPublished(lead) && lead.finding.rule !== finding.rule)
    return false;
  return (
    lead.state !== 'dismissed' &&
    task.isProtected(lead.finding) &&
    isAtLeast(lead.finding.severity, finding.severity)
  );
}

export function isPublished({ state }: Known): boolean {
  return state === 'posted' || state === 'dismissed';
}

/** The earlier finding that is plainly this one. Its id may be from before its code was edited or renamed. */
function findTwin(finding: Finding, earlier: EarlierReviews): EarlierReviews['findings'][number] | undefined {
  return (
    earlier.findings.find(({ id }) => id === finding.id) ??
    earlier.findings.find(
      ({ file_path, category, rule, quote = '' }) =>
        file_path === finding.file_path &&
        category === finding.category &&
        rule === finding.rule &&
        squeeze(quote) === squeeze(finding.quote ?? ''),
    )
  );
}
