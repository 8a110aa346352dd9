import { Refused } from '../../domain/errors.js';
import { answerQuestion } from '../../pull/questions.js';
import { untilDeadline } from '../../review/deadline.js';
import { pullId } from '../../store/keys.js';
import type { JobContext } from '../context.js';
import { openPull } from '../hosts.js';
import type { Jobs } from '../queues.js';
import { fetchConfig, fetchWorkspace, openLedger } from '../review-setup.js';

/** Answers a comment, and has a finding that was withdrawn in answer shown so. */
export async function runAnswerJob(context: JobContext, { key, comment }: Jobs['answer']): Promise<void> {
  const { store, queues, engine, settings, origin, log } = context;
  const known = await store.repositories.get(key.scope);
  if (!known) return;
  const pull = openPull(context, known, key.pull, { beforeCreating: context.confirmLock });
  if (await pull.repository.isShadowed?.(Date.parse(comment.at))) return;
  const ledger = openLedger(context, key.scope, `${pullId(key)}_answer_${comment.id}`);
  const journal = store.commentBoard(key.scope, comment.id);
  await untilDeadline(Date.now() + engine.deadlineMs, undefined, (signal) =>
    answerQuestion(pull, comment, {
      run: { signal, ledger, journal },
      outsiders: settings.operator.outsiders,
      loadConfig: (commits) => fetchConfig(context, known, commits),
      openWorkspace: (commits, assignment) => fetchWorkspace(context, known, commits, assignment),
    }),
  ).catch((error: unknown) => {
    if (!(error instanceof Refused)) throw error;
    log.warn({ cause: error.message }, 'an answer could not be posted');
  });
  await queues.publish(key, origin);
  await journal.wipe();
}
