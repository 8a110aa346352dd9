import { type Code, contains, enclosing, findOwner, getCallee, getLabel } from '../code/code.js';
import type { Program } from '../code/program.js';
import { TAKES_LIST, TAKES_TEXT } from '../tables/sinks.js';
import type { Versions } from '../versions.js';
import type { Protection } from './protection.js';

/** The protection moved to another file of the project, or a loop over own keys no longer needs it. */
export function hasSuccessor({ kind, key, site, code }: Protection, versions: Versions): boolean {
  const { base, head } = versions;
  const known = new Set(listOwnImports(base).map(({ name }) => name));
  const hasRole = (use: Code): boolean => {
    const [test] = enclosing(use, 'branch')?.parts ?? [];
    if (kind === 'check') return test !== undefined && contains(test, use);
    return (
      kind === 'replacement' && use.parent?.parts[1] === use && getCallee(use.parent) === getCallee(site)
    );
  };
  const takesOver = (use: Code): boolean =>
    [findOwner(code), getLabel(code)].includes(use.name) ||
    (versions.replacedBy(use, [code]).length > 0 && hasRole(use));
  if (listOwnImports(head).some((use) => !known.has(use.name) && takesOver(use))) return true;
  const listsKeys = (call: Code): boolean =>
    /^(?:keys|entries)$/.test(getCallee(call)) &&
    versions.isEdited('head', call) &&
    versions.isNear(site, call);
  return key.startsWith('hasOwn') && head.all('call').some(listsKeys);
}

/** Where a file uses a name from a relative import. */
function listOwnImports(program: Program): Code[] {
  return program.all('name').filter((code) => /^(?:\.|[@~]\/)/.test(program.qualified(code)));
}

/** The value is set as text, passed apart from its command or query, or is the `root` that confines a path. */
export function isPlainData(use: Code): boolean {
  const holder = enclosing(use, 'text', 'assign', 'call');
  const taker = holder?.kind === 'text' ? '' : (holder?.parts[0]?.name ?? '');
  const isInList = use.parent?.name === 'array' && use.parent.parent === holder;
  const isRoot = use.parent?.kind === 'pair' && use.parent.name === 'root';
  return isRoot || TAKES_TEXT.test(taker) || (isInList && TAKES_LIST.test(taker));
}
