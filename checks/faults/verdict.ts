import { unique } from '../../src/domain/collections.js';
import type { ReviewComment } from '../../test/stand-ins/github/index.js';
import type { Story } from './story.js';

/** What can become of a pull request, and whether the run still passes. */
export const VERDICTS = {
  right: true,
  'incomplete, and says so': true,
  lost: false,
  doubled: false,
  'falsely clean': false,
} as const;

export interface Judged {
  verdict: keyof typeof VERDICTS;
  detail: string;
}

/** Holds what GitHub shows against what was really pushed. */
export function judge({ pull, heads }: Pick<Story, 'pull' | 'heads'>): Judged {
  const judged = (verdict: Judged['verdict'], why: string): Judged => ({
    verdict,
    detail: `${pull.repository.fullName}#${pull.number}: ${why}`,
  });
  const summaries = pull.summaries();
  const summary = summaries[0]?.body ?? '';
  const [firstLine = ''] = summary.split('\n');
  const checks = heads.flatMap(({ sha }) => pull.checkRuns(sha));
  const threadsOn = (name: string): ReviewComment[] =>
    pull.reviewComments.filter(({ body }) => body.includes(`Planted ${name}\n`));

  if (summaries.length > 1) return judged('doubled', `${summaries.length} summaries`);
  const repeated = heads.flatMap(({ faults }) => faults).find((name) => threadsOn(name).length > 1);
  if (repeated) return judged('doubled', `${threadsOn(repeated).length} comments on ${repeated}`);
  if (unique(checks.map(({ external_id }) => external_id)).length < checks.length)
    return judged('doubled', 'a check was made twice');

  const passed = heads.find(
    ({ sha, faults, isUnreadable }) =>
      (faults.length > 0 || isUnreadable) &&
      pull.checkRuns(sha).some(({ conclusion }) => !['failure', 'cancelled', null].includes(conclusion)),
  );
  if (passed) return judged('falsely clean', `the check passed ${passed.sha}`);

  const { faults = [], isUnreadable = false } = heads.at(-1) ?? {};
  const conclusion = pull.checkRuns().at(-1)?.conclusion;
  if (!firstLine.includes(pull.head.slice(0, 7)))
    return judged('lost', `the summary is not of the head: ${firstLine}`);
  if (checks.some(({ status }) => status !== 'completed')) return judged('lost', 'a check is still running');
  if (conclusion !== 'success' && conclusion !== 'failure')
    return judged('lost', `the head's check is ${conclusion}`);

  const isIncomplete = /partial|failed/.test(firstLine);
  if (isIncomplete && conclusion === 'success') return judged('falsely clean', firstLine);
  if (isIncomplete && !isUnreadable)
    return judged('incomplete, and says so', summary.split('\n').slice(0, 3).join(' '));
  if (isUnreadable && !isIncomplete) return judged('falsely clean', firstLine);
  const missing = faults.find(
    (name) => !summary.includes(`: Planted ${name} · `) || threadsOn(name).length === 0,
  );
  if (missing) return judged('lost', `${missing} is not both in the summary and on its line`);
  if (!isIncomplete && faults.length === 0 && conclusion === 'failure')
    return judged('lost', `a fix was not noticed: ${firstLine}`);
  const stale = unique(heads.flatMap((head) => head.faults)).find((name) =>
    threadsOn(name).some(({ body }) => body.startsWith('> **Fixed**') === faults.includes(name)),
  );
  if (stale && !isIncomplete) return judged('lost', `the comment on ${stale} is wrong about its being fixed`);
  return judged('right', firstLine);
}
