import { unique } from '../domain/collections.js';
import { UsageError } from '../domain/errors.js';
import { some } from '../domain/text.js';
import { type PromptedFinding, readFixPrompt } from '../render/fix-prompt.js';
import { markerIn } from '../render/markers.js';
import { type Headline, readHeadline } from '../render/summary.js';
import type { GeneralComment } from './ports/conversation.js';
import type { HostRepository } from './ports/host.js';

export interface PostedFindings extends Headline {
  /** The account that wrote the summary. */
  by: string;
  /** There may be fewer than `count`. */
  findings: PromptedFinding[];
}

/**
 * A pull request's open findings as its summary shows them, for a reader who has neither the store nor the
 * bot's token. Undefined when it has no summary.
 */
export async function readPostedFindings(
  repository: HostRepository,
  number: number,
  botLogin?: string,
): Promise<PostedFindings | undefined> {
  const summaries = (await repository.openConversation(number).listAllGeneralComments())
    .filter(({ body }) => markerIn(body, 'summary') !== undefined)
    .reverse();
  if (summaries.length === 0) return undefined;
  const summary = botLogin
    ? summaries.find(({ by }) => by.toLowerCase() === botLogin.toLowerCase())
    : await findTrusted(summaries, repository);
  if (!summary) {
    const writers = some(unique(summaries.map(({ by }) => by)));
    const doubt = botLogin ? `not by ${botLogin}` : 'who is not known to be a bot or to have write access';
    throw new UsageError(
      `What looks like a summary was written by ${writers}, ${doubt}. Anyone can write one, so ask the user which account diffjury posts as, and give that as \`bot\`.`,
    );
  }
  const headline = readHeadline(summary.body);
  if (!headline)
    throw new UsageError('The summary has been edited, and cannot be read. The next review writes it again.');
  return { ...headline, by: summary.by, findings: readFixPrompt(summary.body) };
}

/** A bot's comes first, since a maintainer may have pasted a copy. */
async function findTrusted(
  summaries: readonly GeneralComment[],
  repository: HostRepository,
): Promise<GeneralComment | undefined> {
  const ofBot = summaries.find(({ isBot }) => isBot);
  if (ofBot) return ofBot;
  for (const summary of summaries) if (await repository.hasWriteAccess(summary.by)) return summary;
  return undefined;
}
