import { LRUCache } from 'lru-cache';
import type { Agent, Job, Model, Question, Tier } from '../domain/agent.js';
import { digest } from '../domain/digest.js';
import { UnusableAnswer } from '../domain/errors.js';

const MOST_ANSWERS = 1000;
/** A review is complete without their answers. */
const DISPENSABLE_ROLES = ['editor', 'verifier'];

/** Pays for a question once. A coding agent often asks for a review again with nothing changed. */
export class RememberingAgent implements Agent {
  private readonly outcomes = new LRUCache<string, { answer: unknown; notices: string[] } | UnusableAnswer>({
    max: MOST_ANSWERS,
  });

  constructor(private readonly agent: Agent) {}

  modelFor(role: string, tier: Tier): Model {
    return this.agent.modelFor(role, tier);
  }

  async ask<Answer>(question: Question<Answer>, job: Job): Promise<Answer> {
    const { role, model, prompt, format } = question;
    const key = digest([role, model, prompt.rules, prompt.shared, prompt.task, format.schema]);
    const outcome = this.outcomes.get(key);
    if (!outcome) return this.askAnew(key, question, job);
    if (outcome instanceof UnusableAnswer) throw outcome;
    for (const notice of outcome.notices) job.notice(notice);
    return structuredClone(outcome.answer) as Answer;
  }

  /** What leaves a review incomplete is not kept, so that the next one can do better. */
  private async askAnew<Answer>(key: string, question: Question<Answer>, job: Job): Promise<Answer> {
    const notices: string[] = [];
    let isWhole = true;
    const watched: Job = {
      signal: job.signal,
      ledger: job.ledger,
      journal: job.journal,
      record: (event) => job.record(event),
      notice(text) {
        notices.push(text);
        job.notice(text);
      },
      markIncomplete(reason) {
        isWhole = false;
        job.markIncomplete(reason);
      },
    };
    const answer = await this.agent.ask(question, watched).catch((error: unknown) => {
      if (error instanceof UnusableAnswer && DISPENSABLE_ROLES.includes(question.role))
        this.outcomes.set(key, error);
      throw error;
    });
    if (isWhole && !question.format.mending?.listFaults(answer).length)
      this.outcomes.set(key, { answer: structuredClone(answer), notices });
    return answer;
  }
}
