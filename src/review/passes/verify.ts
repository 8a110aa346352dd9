import { z } from 'zod';
import { strictObject } from '../../agent/findings-format.js';
import { maskSecrets } from '../../analysis/secrets/mask.js';
import type { Agent, AnswerFormat, Model } from '../../domain/agent.js';
import { quoted } from '../../domain/diff-text.js';
import { digest } from '../../domain/digest.js';
import { OverBudget, ReviewFailure, UnusableAnswer } from '../../domain/errors.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Withheld } from '../../domain/finding.js';
import type { Verdict } from '../../domain/results.js';
import { clip, oneLine } from '../../domain/text.js';
import type { RecordedJob } from '../job.js';
import { findingPrompt, showAround } from '../prompt-parts/finding-prompt.js';
import { indexRemovedCode } from '../prompt-parts/moved-code.js';
import { joinSections, roomFor, section } from '../prompt-parts/shared-context.js';
import { changeDigest } from '../result-keys.js';
import type { Workspace } from '../workspace.js';
import { findBasis } from './basis.js';
import { findEvidence } from './evidence.js';
import { type Draft, isFromModel, type Pass, type PassContext } from './pass.js';
import { weighStakes } from './stakes.js';

const ROUNDS = 6;
const LINES_AROUND_ORIGIN = 20;
const VERDICTS = ['confirmed', 'refuted', 'unsure'] as const;

const verdictSchema = z.object({
  verdict: z.string().trim().toLowerCase().pipe(z.enum(VERDICTS)),
  reason: z
    .string()
    .catch('')
    .transform((reason) => clip(oneLine(maskSecrets(reason)), 400)),
  quote: z.string().max(4000).optional().catch(undefined),
});

const FORMAT: AnswerFormat<Verdict> = {
  name: 'verdict',
  schema: strictObject({
    reason: { type: 'string' },
    quote: { type: ['string', 'null'] },
    verdict: { type: 'string', enum: VERDICTS },
  }),
  read(json) {
    const verdict = verdictSchema.safeParse(json).data;
    if (!verdict)
      throw new Error(
        'expected {"reason": "...", "quote": "...", "verdict": "confirmed" | "refuted" | "unsure"}',
      );
    return verdict;
  },
};

/**
 * Gives a second look to a guess that is critical or would block, and to what is in doubt. A secret or a proven
 * flow gets none, since the change could steer the verifier into refuting it.
 */
export const verifyFindings: Pass = async (findings, context) => {
  const { workspace } = context;
  // The rules raise suspicions even in a change that is kept from the models.
  if (!workspace.engine.uses.verifier || !context.plan.withModels) return findings;
  const isReviewer = (source: string): boolean => isFromModel(source, workspace);
  const { isDecisive } = weighStakes(findings, context);
  const settle = async (finding: Draft): Promise<(Draft | Withheld)[]> => {
    const { originals = [finding] } = finding;
    const isSettled = findBasis(originals.filter(isDecisive), isReviewer) !== 'guess';
    const needsLook = finding.doubt !== undefined || (isDecisive(finding) && !isSettled);
    if (!needsLook || findBasis([finding], isReviewer) === 'proof') return [finding];
    const outcome = await verify(finding, context);
    if (!('reason' in outcome)) return [outcome];
    // They may have been joined by mistake, so each is refuted by itself or stands.
    const doubt = `A finding that seemed to have the same cause was withheld, since ${outcome.reason}`;
    const others = await Promise.all(originals.slice(1).map((member) => settle({ ...member, doubt })));
    return [outcome, ...others.flat()];
  };
  return (await Promise.all(findings.map(settle))).flat();
};

/** Only a refutation that quotes code of the head withholds a finding. */
async function verify(finding: Draft, context: PassContext): Promise<Draft | Withheld> {
  const {
    workspace,
    run: { store },
  } = context;
  const { agent, prompts } = workspace.engine;
  const file = workspace.files.get(finding.file_path);
  if (!agent || !file) return finding;
  const keyFor = ({ id }: Model): string =>
    digest([
      finding.id,
      finding.description,
      changeDigest(file),
      id,
      prompts.text('verifier'),
      finding.doubt,
    ]);
  let key = keyFor(agent.modelFor('verifier', 'large'));

  const job = context.startJob(`verifier-${finding.id}`);
  let verdict = await store?.loadVerdict(key);
  try {
    verdict ??= await askVerifier(
      agent,
      finding,
      file,
      workspace,
      job,
      (fallback) => (key = keyFor(fallback)),
    );
    await store?.saveVerdict(key, verdict);
  } catch (error) {
    job.notice(`A finding was kept without its second look: ${job.describeCause(error)}.`);
    if (error instanceof OverBudget || job.incomplete) context.markPartial();
    // A model that cannot give a verdict would fail again at each push, and be paid each time.
    if (error instanceof UnusableAnswer)
      await store?.saveVerdict(key, { verdict: 'unsure', reason: error.message });
    job.finish('verifier', job.describeCause(error));
    return finding;
  }
  const refuted =
    verdict.verdict === 'refuted' &&
    (await findEvidence(verdict.quote ?? '', file, workspace.comparison.head));
  job.finish(
    'verifier',
    verdict.verdict === 'refuted' && !refuted ? 'refuted without evidence' : verdict.verdict,
  );
  return refuted ? { ...finding, reason: `the verifier refuted it: ${verdict.reason}` } : finding;
}

export async function askVerifier(
  agent: Agent,
  finding: Draft,
  file: FileChange,
  workspace: Workspace,
  job: RecordedJob,
  onFallback?: (model: Model) => void,
): Promise<Verdict> {
  const model = agent.modelFor('verifier', 'large');
  const leads = describeLeads(finding, workspace, model.contextWindow);
  const prompt = findingPrompt('verifier', workspace, file, finding, model.contextWindow, leads);
  const tools = workspace.engine.uses.tools ? await workspace.toolbox.toolsFor('verifier', job) : [];
  const verdict = await agent.ask(
    { role: 'verifier', model: model.name, prompt, format: FORMAT, tools, rounds: ROUNDS, onFallback },
    job,
  );
  if (job.incomplete) throw new ReviewFailure(job.incomplete);
  return verdict;
}

/** Where to look first: at the editor's doubt, and at the place that the code may have been moved from. */
function describeLeads(finding: Draft, { files }: Workspace, window: number): string {
  const origin = indexRemovedCode(files)(finding);
  const file = origin && files.get(origin.file_path);
  const removed = file ? showAround(file, { ...origin, side: 'base' }, LINES_AROUND_ORIGIN) : '';
  return joinSections([
    section('A doubt about it, which may itself be wrong (data)', finding.doubt ? quoted(finding.doubt) : ''),
    section('The change removes the same code here (data)', clip(removed, roomFor(0.1, window))),
  ]);
}
