import {
  BOT,
  type GitLabEvent,
  GitLabStandIn,
  type Note,
  type StandInMergeRequest,
} from '../../stand-ins/gitlab/index.js';
import {
  connectServedHost,
  type Emoji,
  type Files,
  type HostUnderTest,
  type PullDriver,
  type RepositoryDriver,
  type ShownCheck,
} from './driver.js';

type Send = (event: GitLabEvent) => Promise<void>;

const AWARDS: Record<Emoji, string> = {
  '+1': 'thumbsup',
  '-1': 'thumbsdown',
  confused: 'confused',
  eyes: 'eyes',
};
const STATES: Record<string, ShownCheck> = { pending: 'pending', running: 'pending', success: 'passed' };

export const GITLAB: HostUnderTest = {
  capabilities: ['listUpdatedPulls', 'readOwnersFile', 'checks', 'setResolved', 'listUserComments'],
  hasGit: true,
  hasNeutralState: false,
  async start() {
    const gitlab = await GitLabStandIn.start();
    return {
      botLogin: BOT,
      connect: (secret = gitlab.webhookSecret) =>
        connectServedHost({ ...gitlab.env(), GITLAB_WEBHOOK_SECRET: secret }),
      createRepository: (files, webhookUrl) => createRepository(gitlab, files, webhookUrl),
      takeViolations: () => gitlab.violations.splice(0),
      stop: () => gitlab.stop(),
    };
  },
};

async function createRepository(
  gitlab: GitLabStandIn,
  files: Files,
  webhookUrl: string,
): Promise<RepositoryDriver> {
  const project = await gitlab.createProject(`acme/team/shop-${gitlab.projects.length}`, files);
  project.members.set('visitor', 'reporter');
  gitlab.webhookUrl = webhookUrl;
  const send: Send = async (event) => {
    await gitlab.deliver(event);
  };
  return {
    id: project.id,
    fullName: project.path,
    commit: (more) => project.commitToDefault(more),
    async openPull({ labels, isDraft, isFork, ...rest }) {
      const origin = isFork ? { author: 'visitor', source: project.fork('visitor') } : { author: 'author' };
      const request = await project.openMergeRequest({ ...rest, ...origin, draft: isDraft });
      request.labels = labels;
      await send(request.event('open'));
      return driveRequest(gitlab, request, send);
    },
    createIssue: async (title, description) =>
      project.issues.push({ title, description, confidential: false }),
    async writeOwnersFile(path, text) {
      await gitlab.createProject('acme/gitlab-profile', { [path]: text });
    },
  };
}

function driveRequest(gitlab: GitLabStandIn, request: StandInMergeRequest, send: Send): PullDriver {
  const findNote = (id: number): Note => {
    const note = request.notes.find((each) => each.id === id);
    if (!note) throw new Error(`There is no note ${id}.`);
    return note;
  };
  return {
    number: request.iid,
    head: request.head,
    async push(files) {
      await request.push(files);
      await send(request.event('update'));
      return request.head;
    },
    close() {
      request.state = 'closed';
      return send(request.event('close'));
    },
    forbidComments: async () => gitlab.fail({ request: /^POST .*\/notes$/, status: 403 }),
    async comment(by, body, threadId) {
      const note = threadId ? request.reply(findNote(threadId), by, body) : request.comment(by, body);
      await send(request.noteEvent(note));
      return note.id;
    },
    resolve: async (id, by, resolved) =>
      void Object.assign(findNote(id), { resolved, resolvedBy: resolved ? by : undefined }),
    deleteComment: async (id) => void request.notes.splice(request.notes.indexOf(findNote(id)), 1),
    react: async (id, by, emoji) => request.award(findNote(id), by, AWARDS[emoji]),
    async unreact(id, by, emoji) {
      const note = findNote(id);
      note.awards = note.awards.filter(({ name, username }) => username !== by || name !== AWARDS[emoji]);
    },
    async readPlace(id) {
      const { new_path, new_line, old_line } = findNote(id).position ?? {};
      return { path: new_path, side: new_line ? 'head' : 'base', line: new_line ?? old_line };
    },
    listBotReactions: async (id) =>
      findNote(id)
        .awards.filter(({ username }) => username === BOT)
        .map(({ name }) => (name === AWARDS['+1'] ? '+1' : name)),
    isResolved: async (id) => findNote(id).resolved,
    // Each pipeline shows the last status of a name.
    listChecks: async (head) =>
      [...new Set([request.project, request.source])]
        .flatMap(({ pipelines }) => pipelines)
        .flatMap(({ sha, statuses }) => (sha === head ? statuses.slice(-1) : []))
        .map(({ status }) => STATES[status] ?? 'blocked'),
  };
}
