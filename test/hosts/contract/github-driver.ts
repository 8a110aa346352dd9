import {
  type CheckRun,
  GitHubStandIn,
  type StandInPull,
  type WebhookEvent,
} from '../../stand-ins/github/index.js';
import {
  connectServedHost,
  type Files,
  type HostUnderTest,
  type PullDriver,
  type RepositoryDriver,
  type ShownCheck,
} from './driver.js';

type Send = (event: WebhookEvent) => Promise<void>;

export const GITHUB: HostUnderTest = {
  capabilities: [
    'redelivery',
    'readOwnersFile',
    'checks',
    'checks.list',
    'setResolved',
    'announcesResolving',
  ],
  hasGit: true,
  hasNeutralState: true,
  async start() {
    const github = await GitHubStandIn.start();
    // Resolving a thread needs it, and an operator may grant it.
    github.permissions.contents = 'write';
    return {
      botLogin: github.botLogin,
      connect: (secret = github.webhookSecret) =>
        connectServedHost({ ...github.env(), WEBHOOK_SECRET: secret }),
      createRepository: (files, webhookUrl) => createRepository(github, files, webhookUrl),
      takeViolations: () => github.violations.splice(0),
      stop: () => github.stop(),
    };
  },
};

async function createRepository(
  github: GitHubStandIn,
  files: Files,
  webhookUrl: string,
): Promise<RepositoryDriver> {
  const owner = `owner-${github.repositories.length}`;
  const repository = await github.createRepository({ owner, name: 'shop', files });
  github.webhookUrl = webhookUrl;
  const send: Send = async (event) => {
    await github.deliver(event);
  };
  return {
    id: repository.id,
    fullName: repository.fullName,
    commit: (more) => repository.commitToDefault(more),
    async openPull({ description, isDraft, isFork, ...rest }) {
      const author = isFork ? 'visitor' : 'author';
      const pull = await repository.openPull({
        ...rest,
        author,
        body: description,
        draft: isDraft,
        fork: isFork,
      });
      await send(pull.event('opened'));
      return drivePull(pull, send);
    },
    createIssue: async (title, body) => repository.createIssue({ title, body }).number,
    async writeOwnersFile(path, text) {
      await github.createRepository({ owner, name: '.github', files: { [path]: text } });
    },
  };
}

function drivePull(pull: StandInPull, send: Send): PullDriver {
  return {
    number: pull.number,
    head: pull.head,
    async push(files) {
      await pull.push(files);
      await send(pull.event('synchronize'));
      return pull.head;
    },
    close() {
      pull.state = 'closed';
      return send(pull.event('closed'));
    },
    forbidComments: async () => void (pull.locked = true),
    async comment(by, body, threadId) {
      const comment = threadId ? pull.reply(threadId, by, body) : pull.comment(by, body);
      await send(pull.commentEvent(comment));
      return comment.id;
    },
    resolve: (id, by, resolved) => send(pull.resolve(id, by, resolved)),
    deleteComment: async (id) => pull.deleteComment(id),
    react: async (id, by, emoji) => void pull.react(id, by, emoji),
    unreact: async (id, by, emoji) => pull.unreact(id, by, emoji),
    async readPlace(id) {
      const { path, side, line } = pull.reviewComments.find((each) => each.id === id) ?? {};
      return { path, side: side === 'LEFT' ? 'base' : 'head', line };
    },
    listBotReactions: async (id) =>
      [...pull.issueComments, ...pull.reviewComments]
        .flatMap((comment) => (comment.id === id ? comment.reactions : []))
        .filter(({ user }) => user.login === pull.repository.site.botLogin)
        .map(({ content }) => content),
    isResolved: async (id) => pull.reviewComments.some((comment) => comment.id === id && comment.resolved),
    listChecks: async (head) => pull.checkRuns(head).map(readCheck),
  };
}

function readCheck({ conclusion }: CheckRun): ShownCheck {
  if (conclusion === null) return 'pending';
  return ['success', 'neutral', 'skipped'].includes(conclusion) ? 'passed' : 'blocked';
}
