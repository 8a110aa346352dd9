import { beforeAll, expect, test } from '@jest/globals';
import { PATHS, reviewPath } from '../../src/dashboard/paths.js';
import { toScope } from '../../src/store/keys.js';
import type { StandInPull } from '../stand-ins/github/index.js';
import { fault, filler, source } from '../support/planted.js';
import { liveIn } from './lived-in.js';
import { checkOf, useDeployment } from './rig.js';

const TOKEN = 'open sesame';
const rig = useDeployment({ settings: { DIFFJURY_DASHBOARD_TOKEN: TOKEN } });

let origin: string;
let cookie: string;
let scope: string;
let failed: StandInPull;

function request(
  path: string,
  form?: Record<string, string>,
  headers: object = { cookie, origin },
): Promise<Response> {
  const body = form && { method: 'POST', body: new URLSearchParams(form) };
  return fetch(origin + path, { ...body, headers: { ...headers }, redirect: 'manual' });
}

async function signIn(): Promise<string> {
  return (await request(PATHS.signIn, { token: TOKEN }, {})).headers.get('set-cookie') ?? '';
}

const textOf = async (path: string): Promise<string> => (await request(path)).text();

beforeAll(async () => {
  origin = rig.app.processes[0]?.url ?? '';
  ({ failed } = await liveIn(rig.app));
  scope = toScope({ id: failed.repository.id, installation: failed.repository.installationId });
  [cookie = ''] = (await signIn()).split(';');
});

test('it is off without a token', async () => {
  const { url } = await rig.app.serve('web', { DIFFJURY_DASHBOARD_TOKEN: undefined });

  expect((await fetch(url + PATHS.overview)).status).toBe(404);
});

test('every page needs a session, and then shows what others wrote as text, under a strict policy', async () => {
  const pages = new Map<string, string>();
  const paths = new Set<string>([PATHS.overview, `${PATHS.overview}/`]);
  for (const path of paths) {
    const [stranger, member] = await Promise.all([request(path, undefined, {}), request(path)]);
    const [signInPath] = stranger.headers.get('location')?.split('?') ?? [];
    expect([path, signInPath, member.status]).toEqual([path, PATHS.signIn, 200]);
    const text = await member.text();
    expect(text).not.toMatch(/<img src=x|<script>|(?:src|<link href)="http/);
    if (path.startsWith(PATHS.board)) continue;
    expect(member.headers.get('content-security-policy')).toMatch(/^default-src 'none'; style-src 'self';/);
    pages.set(path, text);
    for (const [, link = ''] of text.matchAll(/<a href="(\/[^"]*)"/g))
      paths.add(link.replaceAll('&amp;', '&'));
  }

  const showing = [...pages].filter(([, text]) => text.includes('&lt;img src=x')).map(([path]) => path);
  expect(showing).toEqual(
    expect.arrayContaining([PATHS.learning, `${PATHS.repositories}/${scope}/pulls/1/reviews/1`]),
  );
  expect(pages.get(PATHS.feedback)).toMatch(/correctness.*67% \(2\/3\).*33% \(1\/3\)/s);
  expect((await request(`${PATHS.board}/api/queues`, undefined, {})).status).toBe(302);
});

test('a model with no price costs $0.00 nowhere', async () => {
  const pages = await Promise.all(
    [PATHS.overview, PATHS.reviews, PATHS.repositories, reviewPath({ scope, pull: 1, generation: 1 })].map(
      textOf,
    ),
  );

  for (const page of pages) expect(page).toContain('no price');
  expect(pages.join()).not.toContain('$0.00');
});

test('a finding that was dismissed on an earlier pull request is among the withheld', async () => {
  const files = { 'wrong.js': source(filler(2, 'wrong'), fault({ name: 'wrong', rule: 'off-by-one' })) };
  const pull = await failed.repository.openPull({ title: 'Again', files });
  await rig.app.send(pull.event('opened'));
  const page = await textOf(reviewPath({ scope, pull: pull.number, generation: 1 }));
  const [shown, withheld] = page.split('<h2>Withheld</h2>');

  expect(shown).not.toContain('Planted wrong');
  expect(withheld).toMatch(/Planted wrong.*maintainer dismissed it on an earlier pull request: it is meant/s);
});

test('a lesson is forgotten from its own page, and from no other site', async () => {
  const [lesson] = await rig.app.store.learning(scope).lessons();
  const form = { scope, id: lesson?.id ?? '' };
  const forged = [
    { origin },
    { cookie },
    { cookie, origin: 'http://127.0.0.1:1' },
    { cookie, origin, 'sec-fetch-site': 'same-site' },
  ];
  const statuses = await Promise.all(
    forged.map(async (headers) => (await request(PATHS.forget, form, headers)).status),
  );
  expect(statuses).toEqual([401, 403, 403, 403]);
  expect(await textOf(PATHS.learning)).toContain(form.id);

  await request(PATHS.forget, form);
  expect(await textOf(PATHS.learning)).not.toContain(form.id);
});

test('a failed review is listed, and can be made again', async () => {
  expect([await textOf(PATHS.queues), checkOf(failed)]).toEqual([
    expect.stringContaining(failed.title),
    'failure',
  ]);

  await request(PATHS.retry, { scope, pull: String(failed.number) });
  await rig.app.settle();
  expect([await textOf(PATHS.queues), checkOf(failed)]).toEqual([
    expect.not.stringContaining(failed.title),
    'success',
  ]);
});

test.each([
  `${PATHS.repositories}/9-9`,
  `${PATHS.repositories}/SCOPE/pulls/x/reviews/1`,
  '/dashboard/nothing',
])('%s is not found', async (path) => expect((await request(path.replace('SCOPE', scope))).status).toBe(404));

test('a session is a cookie that scripts and other sites cannot use, and signing out ends it', async () => {
  const issued = await signIn();
  const headers = { cookie: issued.split(';')[0], origin };
  expect(issued).toMatch(/^diffjury_session=[\w-]{43};.*HttpOnly; SameSite=Strict/);

  await request(PATHS.signOut, {}, headers);
  expect((await request(PATHS.overview, undefined, headers)).status).toBe(302);
});

test('after ten wrong tokens, even the right one has to wait', async () => {
  const statuses = [];
  for (const token of [...Array<string>(10).fill('guess'), TOKEN])
    statuses.push((await request(PATHS.signIn, { token }, {})).status);

  expect(statuses).toEqual([...Array<number>(10).fill(401), 429]);
});
