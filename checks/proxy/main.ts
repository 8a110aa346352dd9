// Reviews through a real forward proxy, with servers that refuse a direct connection. It needs tinyproxy, openssl
// and Gitea. GITEA names that program, if it is not on PATH.
import '../../test/stand-ins/loopback-only.js';
import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { eventually } from '../../test/support/eventually.js';
import { GiteaClone } from '../../test/support/gitea-clone.js';
import { fault, filler, source } from '../../test/support/planted.js';
import type { Settings } from '../../test/support/service-process.js';
import { step } from '../step.js';
import { createAuthority } from '../tls-front.js';
import { CLI, startCompany } from './company.js';
import { PROXY_PASSWORD } from './tinyproxy.js';

const FILES = { 'cart.js': source(filler(3), fault({ name: 'cart' })) };

const company = await startCompany();
const { app, fronts, received, proxyUrl } = company;
const repository = await app.newRepository();

async function expectReview(address: string, settings?: Settings): Promise<void> {
  const { exitCode, all } = await company.run(['review', address, '--post'], settings);
  assert.match(all, /Planted cart[^]*Posted on/);
  assert.equal(exitCode, 0, all);
}

async function expectDoctor(settings: Settings, cause: RegExp): Promise<void> {
  const { exitCode, all } = await company.run(['doctor', '--no-model'], settings);
  for (const subject of ['GitHub', 'GitLab', 'Gitea', 'MCP server tracker'])
    assert.match(new RegExp(`^${subject}\n +fail.*`, 'm').exec(all)?.[0] ?? all, cause);
  assert.doesNotMatch(all, new RegExp(PROXY_PASSWORD));
  assert.equal(exitCode, 2);
}

async function checkService(): Promise<void> {
  const settings = { WEBHOOK_PROXY_URL: fronts.smee.url, OTEL_EXPORTER_OTLP_ENDPOINT: fronts.otlp.url };
  // The proxy is written with no scheme, as curl allows.
  const service = await app.serve(
    'all',
    { ...settings, HTTPS_PROXY: proxyUrl.replace('http://', '') },
    [],
    CLI,
  );
  const pull = await repository.openPull({ files: FILES });
  const { name, payload } = pull.event('opened');
  const signature = createHmac('sha256', app.github.webhookSecret)
    .update(JSON.stringify(payload))
    .digest('hex');
  void company.relay({
    'x-github-event': name,
    'x-github-delivery': 'relayed',
    'x-hub-signature-256': `sha256=${signature}`,
    body: payload,
  });
  await eventually('the review is posted', () => pull.reviewComments.length > 0, 60_000);
  await service.stop();
  assert.match(pull.summaries()[0]?.body ?? '', /Planted cart/);
  assert.ok(received.includes('/v1/traces'), 'spans arrive');
}

async function checkPlainCollector(): Promise<void> {
  const service = await app.serve('all', { OTEL_EXPORTER_OTLP_ENDPOINT: company.plainUrl }, [], CLI);
  await app.send((await repository.openPull({ files: FILES })).event('opened'));
  await service.stop();
  assert.match(received.join('\n'), /^\/v1\/traces .*tinyproxy/m);
}

async function openOnGitea(): Promise<string> {
  const { maintainer } = company;
  await maintainer.api('POST', '/user/repos', { name: 'shop', default_branch: 'main' });
  await maintainer.api('PUT', '/repos/maintainer/shop/collaborators/diffjury', { permission: 'write' });
  const clone = await GiteaClone.create(app.dataDir);
  for (const [branch, files] of Object.entries({ main: { 'README.md': '# Shop\n' }, cart: FILES })) {
    await clone.git('checkout', '--quiet', '-B', branch);
    await clone.commit(`Add ${branch}`, files);
    await clone.push(maintainer, 'maintainer/shop');
  }
  await maintainer.api('POST', '/repos/maintainer/shop/pulls', { title: 'Cart', base: 'main', head: 'cart' });
  return `${fronts.gitea.url}/maintainer/shop/pulls/1`;
}

try {
  await step('a review by address on GitHub', async () => {
    const { number } = await repository.openPull({ files: FILES });
    const address = `${fronts.github.url}/${repository.fullName}/pull/${number}`;
    await expectReview(address, { GITHUB_TOKEN: app.github.createToken(repository) });
  });
  await step('on GitLab', async () => {
    const project = await app.gitlab.createProject('acme/shop', { 'README.md': '# Shop\n' });
    await project.openMergeRequest({ files: FILES });
    await expectReview(`${fronts.gitlab.url}/acme/shop/-/merge_requests/1`);
  });
  await step('on Gitea', async () => expectReview(await openOnGitea()));
  await step('the service, from a smee channel to a collector', checkService);
  await step('a collector without TLS', checkPlainCollector);
  await step('both kinds of MCP server answer', async () => {
    const { all } = await company.run(['doctor', '--no-model']);
    assert.match(all, /^Network\n +ok[^]*^MCP server tracker\n +ok[^]*^MCP server program\n +ok/m);
  });
  await step('every server was reached, and none directly', async () => {
    for (const [name, { admitted, refused }] of Object.entries(fronts))
      assert.deepEqual({ name, isReached: admitted > 0, refused }, { name, isReached: true, refused: 0 });
  });

  await step('a host in NO_PROXY is tried directly, and refuses', async () => {
    await expectDoctor({ NO_PROXY: 'localhost' }, /fail/);
    assert.ok(fronts.github.refused > 0);
  });
  await step('a wrong password is named', () =>
    expectDoctor({ HTTPS_PROXY: proxyUrl.replace('@', 'x@') }, /HTTPS_PROXY answered 40[17].*password/),
  );
  await step('a certificate from another authority is refused', async () => {
    const other = await createAuthority(await mkdtemp(join(app.dataDir, 'other-')));
    await expectDoctor({ NODE_EXTRA_CA_CERTS: other.path }, /certificate/);
  });
} catch (error) {
  console.log(app.processes.at(-1)?.lines.slice(-20).join('\n'));
  throw error;
} finally {
  await company.stop();
}
