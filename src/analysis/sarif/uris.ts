import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { unique } from '../../domain/collections.js';
import type { ArtifactLocation, SarifRun } from './schema.js';

const ABSOLUTE = /^(?:[/\\]|[a-z]:[/\\]|file:)/i;
const MOST_BASES = 10;
const LONGEST_URI = 4096;

/** The paths, from the top of the repository, that a location may mean: the likeliest first. */
export function readingsOfUri(location: ArtifactLocation, run: SarifRun): string[] {
  const artifact = location.uri === undefined ? run.artifacts[location.index ?? -1]?.location : location;
  let { uri = '', uriBaseId } = artifact ?? {};
  let root = '';
  // Bases can stand on bases, and in a broken file on themselves.
  for (let depth = 0; uriBaseId && !root && !ABSOLUTE.test(uri) && depth < MOST_BASES; depth++) {
    const base = run.originalUriBaseIds?.[uriBaseId];
    if (base?.uri && ABSOLUTE.test(base.uri)) root = base.uri;
    else if (base?.uri) uri = `${base.uri}/${uri}`;
    uriBaseId = base?.uriBaseId;
  }
  // The standard asks for percent-encoding, and some tools write plain paths.
  return uri && root.length + uri.length <= LONGEST_URI
    ? unique([...readingsOfPath(unescape(uri), unescape(root)), ...readingsOfPath(uri, root)])
    : [];
}

/**
 * A tool may have run on another machine or in a container, so an absolute path does not show where the
 * repository begins: any ending of it may be meant. The part that was written as relative is never split.
 */
export function readingsOfPath(written: string, root = ''): string[] {
  const splitSegments = (path: string): string[] =>
    posix.normalize(path.replaceAll('\\', '/')).split('/').filter(Boolean);
  const own = splitSegments(written);
  const all = root ? splitSegments(`${root}/${written}`) : own;
  const shortest = ABSOLUTE.test(written) ? 1 : own.filter((segment) => segment !== '..').length;
  return all.slice(0, all.length - shortest + 1).map((_, start) => all.slice(start).join('/'));
}
