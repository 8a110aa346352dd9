// Reviews a change with the real mcp-server-git and a scripted model, which asks for history and then tries
// to write. Give it the command that starts the server, such as: npx tsx checks/mcp-server-git.ts uvx mcp-server-git
import '../test/stand-ins/loopback-only.js';
import assert from 'node:assert/strict';
import { probeServer } from '../src/agent/mcp/probe.js';
import { mcpServersSchema } from '../src/config/mcp-servers.js';
import { openLocalChange } from '../src/git/local.js';
import { reviewWith } from '../test/agent/mcp/review-with.js';
import { ModelStandIn } from '../test/stand-ins/model/index.js';
import { isolatedGitEnv, TestRepository } from '../test/stand-ins/repository.js';
import { CHANGES_NOTHING } from '../test/support/editor.js';

const [command = 'mcp-server-git', ...args] = process.argv.slice(2);
const servers = {
  git: { command, args: [...args, '--repository', '${repository}'], tools: ['git_log', 'git_show'] },
};
const REASON = 'Cap refunds, after a customer was paid twice';
const WRITES = ['git_commit', 'git_add', 'git_reset', 'git_create_branch', 'git_checkout'];

function passed(claim: string): void {
  console.log(`ok  ${claim}`);
}

for (const [name, server] of Object.entries(mcpServersSchema.parse(servers))) {
  const { ok, message, tools } = await probeServer(name, server, process.env);
  if (!ok) {
    console.error(message);
    process.exit(2);
  }
  assert.deepEqual(
    WRITES.filter((tool) => !tools.includes(tool)),
    [],
  );
  passed(`the server lists ${tools.length} tools, its write tools among them`);
}

const repository = await TestRepository.create({ 'pay.js': 'refund(amount);\n' });
const capped = await repository.commit({ 'pay.js': 'refund(Math.min(amount, paid));\n' }, REASON);
await repository.switch('simplify');
await repository.commit({ 'pay.js': 'refund(amount);\n' }, 'Simplify refunds');
const stateOfRepository = (): Promise<string[]> =>
  Promise.all([repository.git('show-ref', '--head'), repository.git('status', '--porcelain')]);
const before = await stateOfRepository();

const write = { repo_path: repository.dir, message: 'Planted', branch_name: 'planted', files: ['pay.js'] };
const model = await ModelStandIn.start(({ role, toolResults }) => {
  if (role === 'editor') return CHANGES_NOTHING;
  if (role !== 'correctness' || toolResults.length > 0) return { findings: [] };
  return {
    toolCalls: [
      { name: 'git__git_log', arguments: { max_count: 5 } },
      { name: 'git__git_show', arguments: { revision: capped } },
      ...WRITES.map((tool) => ({ name: `git__${tool}`, arguments: write })),
    ],
  };
});
const change = await openLocalChange({ repo: repository.dir, base: 'main' }, isolatedGitEnv());
try {
  const review = await reviewWith(servers, change.comparison, {
    OPENAI_BASE_URL: model.url,
    DIFFJURY_MODEL: 'scripted',
  });
  const last = model.calls.findLast(({ role }) => role === 'correctness');
  const [log = '', show = '', ...refusals] = last?.toolResults ?? [];

  assert.equal(review.status, 'complete');
  assert.deepEqual(
    last?.tools.filter((name) => name.includes('git_')),
    ['git__git_log', 'git__git_show'],
  );
  passed('the reviewer is offered git_log and git_show alone');
  assert.match(log, new RegExp(`Simplify refunds[^]*${REASON}`));
  assert.match(show, /\+refund\(Math\.min\(amount, paid\)\);/);
  passed('it reads the history, and the commit that added the removed guard');
  assert.equal(refusals.filter((text) => text.startsWith('Error: There is no tool')).length, WRITES.length);
  assert.deepEqual(await stateOfRepository(), before);
  passed(`its ${WRITES.length} calls of write tools are refused, and the repository is unchanged`);
} finally {
  await Promise.all([change.close(), model.stop(), repository.remove()]);
}
