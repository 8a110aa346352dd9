import { posix } from 'node:path';
import { ApiError, found } from '../api-error.js';
import type { TreeEntry } from '../history.js';
import { repositoryJson } from '../payloads.js';
import { reads, type RepositoryCall, type Routes } from './route.js';

const MAX_COMPARED_FILES = 300;
const MAX_INLINE_BYTES = 1024 * 1024;
const MAX_FOLDER_ENTRIES = 1000;

export const codeRoutes: Routes = {
  'repos/get': reads('metadata', ({ repository }) => Response.json(repositoryJson(repository))),
  'repos/compare-commits-with-basehead': reads('contents', compare),
  'repos/get-content': reads('contents', getContent),

  'repos/get-collaborator-permission-level': reads(
    'metadata',
    ({ site, repository, params: { username = '' } }) => {
      const role = repository.permissionOf(username);
      const permission = role === 'maintain' ? 'write' : role;
      return Response.json({ permission, role_name: role, user: site.user(username) });
    },
  ),

  'git/get-ref': reads('contents', async ({ repository, params }) => {
    const ref = `refs/${params.ref}`;
    return Response.json({ ref, object: { type: 'commit', sha: found(await repository.history.ref(ref)) } });
  }),

  'repos/get-branch': reads('contents', async ({ repository, params }) => {
    const sha = await repository.history.ref(`refs/heads/${params.branch}`);
    if (!sha) throw new ApiError(404, 'Branch not found');
    return Response.json({ name: params.branch, commit: { sha }, protected: false });
  }),
};

/** The list of commits is left out. */
async function compare({ repository: { history }, params, query }: RepositoryCall): Promise<Response> {
  const [baseName, headName] = found(params.basehead).split('...');
  const base = found(await history.resolve(found(baseName)));
  const head = found(await history.resolve(found(headName)));
  const mergeBase = await history.mergeBase(base, head);
  if (!mergeBase) throw new ApiError(404, `No common ancestor between ${baseName} and ${headName}.`);
  const { ahead, behind } = await history.distance(base, head);
  const onFirstPage = Number(query.page ?? 1) <= 1;
  return Response.json({
    base_commit: { sha: base },
    merge_base_commit: { sha: mergeBase },
    status: ahead > 0 ? (behind > 0 ? 'diverged' : 'ahead') : behind > 0 ? 'behind' : 'identical',
    ahead_by: ahead,
    behind_by: behind,
    total_commits: ahead,
    files: onFirstPage ? (await history.diff(mergeBase, head)).slice(0, MAX_COMPARED_FILES) : undefined,
  });
}

async function getContent({ repository, request, params, query }: RepositoryCall): Promise<Response> {
  const { history } = repository;
  const commit = await history.resolve(query.ref ?? repository.defaultBranch);
  if (!commit) throw new ApiError(404, `No commit found for the ref ${query.ref}`);
  const tree = await history.tree(commit);
  const entry = params.path ? found(tree.find(({ path }) => path === params.path)) : undefined;
  if (!entry || entry.type === 'tree') {
    const children = tree.filter(({ path }) => posix.dirname(path) === (entry?.path ?? '.'));
    return Response.json(children.slice(0, MAX_FOLDER_ENTRIES).map(entryJson));
  }
  if (entry.type === 'commit') return Response.json(entryJson(entry));

  const bytes = await history.blob(entry.sha);
  if (/\.raw\b/.test(request.headers.get('accept') ?? '')) {
    return new Response(bytes, { headers: { 'content-type': 'application/vnd.github.raw; charset=utf-8' } });
  }
  const content =
    bytes.length > MAX_INLINE_BYTES
      ? { encoding: 'none', content: '' }
      : { encoding: 'base64', content: bytes.toString('base64').replaceAll(/.{1,60}/g, '$&\n') };
  return Response.json({ ...entryJson(entry), size: bytes.length, ...content });
}

function entryJson({ mode, path, sha }: TreeEntry): object {
  const types: Record<string, string> = { '040000': 'dir', '120000': 'symlink', '160000': 'submodule' };
  return { type: types[mode] ?? 'file', name: posix.basename(path), path, sha };
}
