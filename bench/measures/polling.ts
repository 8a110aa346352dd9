import { mock } from 'node:test';
import { logTo } from '../../src/cli/context.js';
import { DEFAULT_OPERATOR_CONFIG } from '../../src/config/operator.js';
import { groupBy, sum } from '../../src/domain/collections.js';
import { GitHubHost } from '../../src/hosts/github/host.js';
import { blankRecord } from '../../src/pull/runs.js';
import { pollReactions } from '../../src/service/upkeep/poll-reactions.js';
import { toScope } from '../../src/store/keys.js';
import { RateLimits } from '../../src/store/rate-limits.js';
import type { Deployment } from '../../test/support/deployment.js';
import { findsPlanted } from '../../test/support/planted.js';
import { withDeployment } from './codebase.js';
import type { Row } from './row.js';

const PULLS = 500;
const MINUTE = 60_000;
const ANCHOR = {
  path: 'README.md',
  line: 1,
  side: 'RIGHT',
  start_line: null,
  start_side: null,
  commit_id: '',
  diff_hunk: '',
} as const;

/** The worst hour, in which all were just reviewed and so are polled most often. The clock is wound forward. */
export async function polling(): Promise<Row[]> {
  return [...(await hourWith(3)), ...(await hourWith(15))];
}

function hourWith(comments: number): Promise<Row[]> {
  return withDeployment(findsPlanted, {}, async (app) => {
    const { github, store, queues } = app;
    await seed(app, comments);
    const credentials = {
      apiUrl: github.apiUrl,
      appId: github.appId,
      privateKey: github.privateKey,
      webhookSecret: github.webhookSecret,
    };
    const service = {
      settings: { operator: DEFAULT_OPERATOR_CONFIG },
      store,
      queues,
      hosts: [new GitHubHost(credentials, (installation) => new RateLimits(store.redis, installation))],
      log: logTo(process.stderr),
    };
    mock.timers.enable({ apis: ['Date'], now: Date.now() });
    try {
      for (let minute = 0; minute < 60; minute += 1) {
        await pollReactions(service);
        mock.timers.tick(MINUTE);
      }
    } finally {
      mock.timers.reset();
    }

    const queries = github.requests.filter(({ operationId }) => operationId === 'graphql');
    const ids = queries.flatMap(({ body }) => (body as { variables: { ids: string[] } }).variables.ids);
    const readings = [...groupBy(ids, (id) => id).values()].map(({ length }) => length);
    const about = `${PULLS} pull requests with ${comments} comments each`;
    return [
      {
        measure: `${about}: GraphQL points in an hour`,
        value: sum(queries.map(({ cost = 0 }) => cost)),
        unit: '',
        most: github.quota.limit / 10,
      },
      {
        measure: `${about}: fewest readings of a comment`,
        value: readings.length < PULLS * comments ? 0 : Math.min(...readings),
        unit: '',
        least: 1,
      },
    ];
  });
}

/** GitHub would take hours to let one installation post so much, so the comments are put there directly. */
async function seed({ github, store }: Deployment, count: number): Promise<void> {
  const repository = await github.createRepository({ name: 'busy', files: { 'README.md': '# Busy\n' } });
  const { id, fullName, cloneUrl, htmlUrl: webUrl, defaultBranch, installationId: installation } = repository;
  await store.repositories.add({ id, fullName, cloneUrl, webUrl, defaultBranch, installation });
  const head = await repository.tip();
  for (let made = 0; made < PULLS; made += 1) {
    const pull = await repository.openPull({ head });
    const threads = Array.from({ length: count }, () =>
      pull.startThread(github.botLogin, 'A finding.', ANCHOR, 1),
    );
    const comments = threads.map((thread) => ({
      id: String(thread.id),
      nodeId: thread.node_id,
      body: thread.body,
      findingIds: [],
    }));
    const key = { scope: toScope({ id, installation }), pull: pull.number };
    await store.pulls.change(key, (record) => void (record.comments = comments), blankRecord());
  }
}
