import { randomUUID } from 'node:crypto';
import { hasStatus } from '../../../src/domain/errors.js';
import { eventually } from '../../support/eventually.js';
import { resolveInBrowser } from '../../support/gitea-browser.js';
import { type GiteaUser, startGitea } from '../../support/gitea-server.js';
import {
  connectServedHost,
  type Files,
  type HostUnderTest,
  type Person,
  type PullDriver,
  type PullOptions,
  type RepositoryDriver,
  type ShownCheck,
} from './driver.js';

type People = Record<Person | 'bot', GiteaUser>;

interface LineComment {
  id: number;
  pull_request_review_id: number;
  path: string;
  position: number;
  original_position: number;
}

const BOT = 'diffjury-bot';
const SECRET = randomUUID();
const STATES: Record<string, ShownCheck> = { pending: 'pending', success: 'passed', skipped: 'passed' };

export const GITEA: HostUnderTest = {
  capabilities: ['listUpdatedPulls', 'readOwnersFile', 'checks', 'listUserComments'],
  hasGit: true,
  hasNeutralState: false,
  async start() {
    // Pages this small make every list need paging.
    const gitea = await startGitea({ pageSize: 2 });
    try {
      const people: People = {
        maintainer: await gitea.createUser('maintainer'),
        author: await gitea.createUser('author'),
        visitor: await gitea.createUser('visitor'),
        bot: await gitea.createUser(BOT),
      };
      return {
        botLogin: BOT,
        connect: (secret = SECRET) =>
          connectServedHost({
            GITEA_URL: gitea.url,
            GITEA_TOKEN: people.bot.token,
            GITEA_WEBHOOK_SECRET: secret,
          }),
        createRepository: (files, webhookUrl) => createRepository(people, files, webhookUrl),
        stop: () => gitea.stop(),
      };
    } catch (error) {
      await gitea.stop();
      throw error;
    }
  },
};

async function createRepository(people: People, files: Files, url: string): Promise<RepositoryDriver> {
  const { maintainer } = people;
  const settings = { name: `shop-${randomUUID()}`, private: true, auto_init: true, default_branch: 'main' };
  const { id, full_name } = await maintainer.api<{ id: number; full_name: string }>(
    'POST',
    '/user/repos',
    settings,
  );
  const at = `/repos/${full_name}`;
  for (const [login, permission] of Object.entries({ author: 'write', visitor: 'read', [BOT]: 'write' }))
    await maintainer.api('PUT', `${at}/collaborators/${login}`, { permission });
  await commit(maintainer, at, files, 'main');
  await maintainer.api('POST', `${at}/hooks`, {
    type: 'gitea',
    active: true,
    events: ['pull_request', 'issue_comment'],
    config: { url, content_type: 'json', secret: SECRET },
  });
  return {
    id,
    fullName: full_name,
    commit: (more) => commit(maintainer, at, more, 'main'),
    openPull: (options) => openPull(people, at, options),
    createIssue: async (title, body) =>
      (await maintainer.api<{ number: number }>('POST', `${at}/issues`, { title, body })).number,
    async writeOwnersFile(path, text) {
      await maintainer.api('POST', '/user/repos', { ...settings, name: '.profile', private: false });
      await commit(maintainer, `/repos/${maintainer.login}/.profile`, { [path]: text }, 'main');
    },
  };
}

async function commit(
  user: GiteaUser,
  at: string,
  files: Files,
  branch: string,
  newBranch?: string,
): Promise<string> {
  const changes: object[] = [];
  for (const [path, text] of Object.entries(files)) {
    const existing = await user
      .api<{ sha: string }>(
        'GET',
        `${at}/contents/${path.split('/').map(encodeURIComponent).join('/')}?ref=${branch}`,
      )
      .catch((error: unknown) => {
        if (!hasStatus(error, 404)) throw error;
      });
    const content = Buffer.from(text).toString('base64');
    changes.push({
      path,
      content,
      ...(existing ? { operation: 'update', sha: existing.sha } : { operation: 'create' }),
    });
  }
  const body = { files: changes, branch, new_branch: newBranch };
  return (await user.api<{ commit: { sha: string } }>('POST', `${at}/contents`, body)).commit.sha;
}

async function openPull(people: People, at: string, options: PullOptions): Promise<PullDriver> {
  const { maintainer, bot } = people;
  const author = options.isFork ? people.visitor : people.author;
  const source = options.isFork
    ? `/repos/${(await author.api<{ full_name: string }>('POST', `${at}/forks`, {})).full_name}`
    : at;
  const branch = `change-${randomUUID()}`;
  const head = await commit(author, source, options.files, 'main', branch);
  const labels: number[] = [];
  for (const name of options.labels)
    labels.push(
      (await maintainer.api<{ id: number }>('POST', `${at}/labels`, { name, color: '#ff0000' })).id,
    );
  const { number, html_url } = await author.api<{ number: number; html_url: string }>('POST', `${at}/pulls`, {
    title: options.isDraft ? `WIP: ${options.title}` : options.title,
    body: options.description,
    base: 'main',
    head: options.isFork ? `${author.login}:${branch}` : branch,
    labels,
  });
  const pull = `${at}/pulls/${number}`;
  const reactionsTo = (id: number): string => `${at}/issues/comments/${id}/reactions`;
  const listReviewComments = (review: number): Promise<LineComment[]> =>
    maintainer.api('GET', `${pull}/reviews/${review}/comments`);
  const findLineComment = async (id: number): Promise<LineComment | undefined> => {
    const reviews = await maintainer.list<{ id: number }>(`${pull}/reviews`);
    const comments = await Promise.all(reviews.map((review) => listReviewComments(review.id)));
    return comments.flat().find((comment) => comment.id === id);
  };

  return {
    number,
    head,
    async push(files) {
      const sha = await commit(author, source, files, branch);
      // Gitea moves a pull request's own ref in the background.
      await eventually('Gitea has taken the push in', async () => {
        const refs = await maintainer.api<{ object: { sha: string } }[]>(
          'GET',
          `${at}/git/refs/pull/${number}/head`,
        );
        return refs[0]?.object.sha === sha;
      });
      return sha;
    },
    close: () => maintainer.api('PATCH', pull, { state: 'closed' }),
    forbidComments: () => maintainer.api('PATCH', at, { archived: true }),
    async comment(by, body, threadId) {
      const first = threadId === undefined ? undefined : await findLineComment(threadId);
      if (!first)
        return (await people[by].api<{ id: number }>('POST', `${at}/issues/${number}/comments`, { body })).id;
      // The API has no replies: a thread is the comments on one line.
      const reply = {
        body,
        path: first.path,
        new_position: first.position,
        old_position: first.original_position,
      };
      const review = await people[by].api<{ id: number }>('POST', `${pull}/reviews`, {
        event: 'COMMENT',
        comments: [reply],
      });
      return (await listReviewComments(review.id))[0]?.id ?? 0;
    },
    resolve: (id, by, resolved) => resolveInBrowser(people[by], html_url, id, resolved),
    async deleteComment(id) {
      // The API deletes a comment on a line only together with its review.
      const review = (await findLineComment(id))?.pull_request_review_id;
      await (review
        ? bot.api('DELETE', `${pull}/reviews/${review}`)
        : maintainer.api('DELETE', `${at}/issues/comments/${id}`));
    },
    react: (id, by, content) => people[by].api('POST', reactionsTo(id), { content }),
    unreact: (id, by, content) => people[by].api('DELETE', reactionsTo(id), { content }),
    async readPlace(id) {
      const { path, position, original_position } = (await findLineComment(id)) ?? {};
      return { path, side: position ? 'head' : 'base', line: position || original_position };
    },
    async listBotReactions(id) {
      const all = await maintainer.api<{ user: { login: string }; content: string }[] | null>(
        'GET',
        reactionsTo(id),
      );
      return (all ?? []).filter(({ user }) => user.login === BOT).map(({ content }) => content);
    },
    async listChecks(sha) {
      const { statuses } = await maintainer.api<{ statuses: { status: string }[] | null }>(
        'GET',
        `${at}/commits/${sha}/status`,
      );
      return (statuses ?? []).map(({ status }) => STATES[status] ?? 'blocked');
    },
  };
}
