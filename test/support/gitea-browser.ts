import assert from 'node:assert/strict';
import type { GiteaUser } from './gitea-server.js';

// What people do on a pull request's page, and Gitea's API cannot.

/** Signs in, opens the pull request, and sends one of its forms. */
export async function submitForm(
  user: GiteaUser,
  pullUrl: string,
  action: string,
  fields: Record<string, string>,
): Promise<void> {
  const cookies = new Map<string, string>();
  const visit = async (url: string, form?: Record<string, string>): Promise<void> => {
    const response = await fetch(url, {
      method: form ? 'POST' : 'GET',
      headers: { cookie: [...cookies].map((pair) => pair.join('=')).join('; ') },
      body: form && new URLSearchParams({ ...form, _csrf: cookies.get('_csrf') ?? '' }),
      redirect: 'manual',
    });
    assert.ok(response.status < 400, `${url} was answered with ${response.status}`);
    await response.arrayBuffer();
    for (const cookie of response.headers.getSetCookie()) {
      const [, name = '', value = ''] = /^([^=]+)=([^;]*)/.exec(cookie) ?? [];
      cookies.set(name, value);
    }
  };
  await visit(new URL('../../../user/login', pullUrl).href, {
    user_name: user.login,
    password: user.password,
  });
  await visit(pullUrl);
  await visit(action, fields);
}

export function resolveInBrowser(
  user: GiteaUser,
  pullUrl: string,
  commentId: number,
  resolved: boolean,
): Promise<void> {
  return submitForm(user, pullUrl, new URL('../issues/resolve_conversation', pullUrl).href, {
    action: resolved ? 'Resolve' : 'UnResolve',
    comment_id: String(commentId),
    origin: 'timeline',
  });
}
