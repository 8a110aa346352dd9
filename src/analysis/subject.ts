import type { Subject } from '../domain/reviewers.js';
import { isFixturePath, isLocalePath, isProgramPath } from './data-paths.js';
import { detectFileKind } from './paths.js';

const STYLESHEET = /\.(?:css|s[ac]ss|less|styl|pcss)$/i;

/** What a file holds, by its path. Source that can run is a program in whichever folder it is put. */
export function classifyFile(path: string): Subject {
  if (isProgramPath(path)) return 'program';
  if (isLocalePath(path)) return 'locale';
  if (isFixturePath(path)) return 'fixture';
  if (STYLESHEET.test(path)) return 'stylesheet';
  const kind = detectFileKind(path);
  return kind === 'code' ? 'program' : kind;
}
