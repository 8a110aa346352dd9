import { z } from 'zod';
import { Variables } from '../../config/variables.js';
import { UsageError } from '../../domain/errors.js';
import { plural } from '../../domain/text.js';
import { nameTarget, parseAddress } from '../../hosts/address.js';
import { withRetries } from '../../hosts/retry.js';
import { readPostedFindings } from '../../pull/posted-findings.js';
import { promptedFindingSchema } from '../../render/fix-prompt.js';
import { capitalised, shortSha } from '../../render/phrases.js';
import type { Tool } from '../tool.js';

const input = z.strictObject({
  address: z.string().describe('The address of a pull request or a merge request, as a browser shows it.'),
  bot: z
    .string()
    .trim()
    .optional()
    .describe('The account that diffjury posts as. Default: a bot, or else someone with write access.'),
});

const output = z.object({
  summary: z.string(),
  head: z.string().describe("The pull request's present commit."),
  reviewed: z.string().describe('The start of the SHA of the commit that was last reviewed.'),
  posted_by: z.string(),
  findings: z.array(promptedFindingSchema),
  notices: z.array(z.string()),
});

export const pullFindings: Tool<typeof input, typeof output> = {
  name: 'pull_findings',
  title: "List a pull request's open findings",
  description:
    'Lists the findings that diffjury has posted on a pull request and that are still open, worst first. It reads them from the host, makes no review and calls no model.',
  input,
  output,
  callsModel: false,
  readsHost: true,
  async run({ address, bot }, { env, signal }) {
    const target = parseAddress(address, new Variables(env));
    const { server, number } = target;
    const [{ head }, posted] = await withRetries(target, signal, async () => {
      const repository = await server.findRepository(server, target.repository);
      return [await repository.getPull(number), await readPostedFindings(repository, number, bot)] as const;
    });
    if (!posted)
      throw new UsageError(
        `diffjury has posted no review on ${nameTarget(target)}. Wait for it, or check the branch out and call review_change.`,
      );
    const { verdict, commit, count, by, findings } = posted;
    const missing = count - findings.length;
    const notices = [
      !head.startsWith(commit) && `The review is of ${commit}, and the head is now ${shortSha(head)}.`,
      missing > 0 && `Not listed here: ${plural(missing, 'open finding')}. Read the summary comment.`,
    ].filter((notice) => typeof notice === 'string');
    return { summary: `${capitalised(verdict)}.`, head, reviewed: commit, posted_by: by, findings, notices };
  },
};
