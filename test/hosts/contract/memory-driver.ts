import { Refused } from '../../../src/domain/errors.js';
import type { VoteState } from '../../../src/domain/tracking.js';
import type { HostEvent } from '../../../src/pull/ports/events.js';
import type { CheckState } from '../../../src/render/check.js';
import { MemoryHost, WEBHOOK_SECRET } from '../../stand-ins/memory-host.js';
import { BOT, type MemoryPull } from '../../stand-ins/memory-pull.js';
import type { Emoji, HostUnderTest, PullDriver, RepositoryDriver, ShownCheck } from './driver.js';

const VOTES: Partial<Record<Emoji, VoteState>> = {
  '+1': 'accepted',
  '-1': 'false_positive',
  confused: 'ignored',
};

/** The fake that `pull/` is tested over keeps the contract too, so those tests say something of real hosts. */
export const MEMORY: HostUnderTest = {
  capabilities: ['listUpdatedPulls', 'readOwnersFile', 'checks', 'setResolved', 'listUserComments'],
  hasGit: false,
  hasNeutralState: true,
  async start() {
    // It is its own adapter and has one repository, so each connection is a new host.
    let host = new MemoryHost();
    return {
      botLogin: BOT,
      connect: async (webhookSecret) => (host = new MemoryHost({ webhookSecret })),
      createRepository: async (files, webhookUrl) =>
        driveRepository(Object.assign(host, { files }), webhookUrl),
      stop: () => Promise.resolve(),
    };
  },
};

function driveRepository(host: MemoryHost, webhookUrl: string): RepositoryDriver {
  return {
    id: host.facts.id,
    fullName: host.facts.fullName,
    async commit(files) {
      host.files = { ...host.files, ...files };
      return host.tip;
    },
    async openPull(options) {
      const pull = host.openPull({ ...options, author: options.isFork ? 'visitor' : 'author' });
      const event: HostEvent = { kind: 'pull request', repository: host.facts, pull: pull.facts.number };
      const send = async (): Promise<void> => {
        const headers = { 'x-secret': WEBHOOK_SECRET };
        await (await fetch(webhookUrl, { method: 'POST', headers, body: JSON.stringify(event) })).text();
      };
      await send();
      return drivePull(host, pull, send);
    },
    async createIssue(title, body) {
      const number = host.takeId();
      host.issues.set(number, { title, body });
      return number;
    },
    writeOwnersFile: async (path, text) => void (host.ownersFiles[path] = text),
  };
}

function drivePull(host: MemoryHost, pull: MemoryPull, send: () => Promise<void>): PullDriver {
  const announce = <Result>(result: Result): Promise<Result> => send().then(() => result);
  return {
    number: pull.facts.number,
    head: pull.facts.head,
    push: (files) => announce(pull.push(files)),
    close: () => announce(pull.update({ isOpen: false })),
    forbidComments: async () => host.failOnce('addGeneralComment', { error: new Refused('It is locked.') }),
    comment: (by, body, threadId) => announce(pull.comment(by, body, threadId).id),
    resolve: async (id, by, resolved) => pull.resolve(id, resolved ? by : undefined),
    deleteComment: async (id) => pull.deleteComment(id),
    react: async (id, by, emoji) => VOTES[emoji] && pull.react(id, by, VOTES[emoji]),
    unreact: async (id, by) => pull.unreact(id, by),
    async readPlace(id) {
      const { file_path, side, line_end } = pull.find(id)?.place ?? {};
      return { path: file_path, side, line: line_end };
    },
    listBotReactions: async (id) => pull.find(id)?.emoji ?? [],
    isResolved: async (id) => pull.find(id)?.resolved ?? false,
    listChecks: async (head) => host.checkRuns.filter((run) => run.head === head).map(readCheck),
  };
}

function readCheck({ conclusion }: CheckState): ShownCheck {
  if (!conclusion) return 'pending';
  return conclusion === 'failure' || conclusion === 'cancelled' ? 'blocked' : 'passed';
}
