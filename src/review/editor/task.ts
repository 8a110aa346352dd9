import type { EarlierReviews, EditorDecision } from '../../domain/editing.js';
import type { Finding } from '../../domain/finding.js';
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
): { docket: EditorTask; settled: Map<Finding, EditorDecision> } {
  const { workspace, earlier } = context;
  const twins = new Map(findings.map((finding) => [finding, findTwin(finding, earlier)]));
  const findState: EditorTask['findState'] = (finding) => {
    const twin = twins.get(finding);
    return twin && (twin.dismissed ? 'dismissed' : 'posted');
  };
  const digestChange = ({ file_path }: Finding): string => {
    const file = workspace.files.get(file_path);
    return file ? changeDigest(file) : '';
  };
  // A finding that was not found again may have been fixed, and the fix may have answered this one too.
  const holds = ({ sameAs }: EditorDecision): boolean =>
    !sameAs ||
    findings.some(({ id }) => id === sameAs.id) ||
    earlier.findings.some((each) => each.id === sameAs.id && digestChange(each) === sameAs.change);

  const settled = new Map(
    findings.flatMap((finding, index) => {
      const decision = stored[index];
      return decision && holds(decision) ? [[finding, decision] as const] : [];
    }),
  );
  const foundAgain = new Set(twins.values());
  const known: Known[] = [
    ...earlier.findings
      .filter((finding) => !foundAgain.has(finding))
      .map((finding): Known => ({ finding, state: finding.dismissed ? 'dismissed' : 'posted' })),
    ...[...settled]
      .filter(([, { sameAs }]) => !sameAs)
      .map(([finding, { placement }]) => ({ finding, state: findState(finding) ?? placement })),
  ];
  return {
    docket: {
      findings: findings.filter((finding) => !settled.has(finding)),
      known,
      findState,
      isProtected: weighStakes(findings, context).isProtected,
      digestChange,
    },
    settled,
  };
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
