import {
  getArguments,
  getCallee,
  type Code,
  enclosing,
  isReference,
  getLabel,
  findOwner,
  toDottedPath,
  getReceiver,
  findRoot,
  within,
} from '../code/code.js';
import type { Program } from '../code/program.js';
import { ESCAPED, PLAIN_DATA, SANITISERS } from '../tables/protections.js';
import { PLAIN_CALLS } from '../tables/sources.js';
import { surplus, type Versions } from '../versions.js';
import { findFilter } from './checks.js';
import { byName, hasStrength, makesUpFor, type Protection } from './protection-strength.js';
import { findSanitisers } from './sanitisers.js';
import type { Tracer } from './trace.js';

export interface Applied extends Protection {
  subjects: Code[];
}

export interface Unprotected {
  protection: Protection;
  /** Where the head still uses the value. */
  use: Code;
}

/** Values that lost an unmistakable protection. No sink is needed, since it may well be in another file. */
export function unprotectedValues(before: Applied[], after: Applied[], versions: Versions): Unprotected[] {
  const toKey = ({ key }: Applied): string => key;
  const toLocalKey = ({ key, site }: Applied): string => `${findOwner(site)} ${key}`;
  const isEdited = (side: 'base' | 'head') => (one: Applied) =>
    versions.isEdited(side, one.site) || versions.isEdited(side, one.code);
  const gained = surplus(after, before, toLocalKey).filter(isEdited('head'));
  const fewer = new Set(surplus(before, after, toKey));
  return surplus(before, after, toLocalKey)
    .filter((lost) => fewer.has(lost) && isEdited('base')(lost) && isUnmistakable(lost, before))
    .filter((lost) => !gained.some((one) => makesUpFor(one, lost)) && !isNowImported(lost, versions))
    .flatMap((lost) => atCallers(lost, versions))
    .filter((lost) => !isHandedOver(lost, versions))
    .flatMap((protection) => {
      const use = remainingUse(protection, after, versions);
      return use ? [{ protection, use }] : [];
    });
}

/** The function or the constant that held it has moved to another file. */
export function isNowImported({ code }: Protection, { base, head }: Versions): boolean {
  const isImported = (program: Program, name: string): boolean =>
    program.all('name').some((use) => use.name === name && /^[.@~]/.test(program.qualified(use)));
  return [findOwner(code), getLabel(code)].some((name) => isImported(head, name) && !isImported(base, name));
}

/** A protection whose whole function is gone is missed where that function was called. */
function atCallers(lost: Applied, { base, head }: Versions): Applied[] {
  const [fn, owner] = [enclosing(lost.site, 'function'), findOwner(lost.site)];
  if (!fn || !owner || head.all('function').some((one) => getLabel(one) === owner)) return [lost];
  return base.findCallers(fn).map((site) => ({
    ...lost,
    site,
    subjects: getArguments(site).flatMap((value) => within(value).filter(isReference)),
  }));
}

export function appliedIn({ program, guards }: Tracer): Applied[] {
  const checks = [program.root, ...program.all('function')]
    .flatMap((scope) => guards.of(scope))
    .flatMap(({ protections, subjects }) => protections.map((one) => ({ ...one, subjects })));
  const sanitisers = program.all('call').flatMap((call) =>
    [...findSanitisers(call, program), ...findFilter(call, program)].map((one) => {
      const [first] = getArguments(call);
      const subject =
        one.kind === 'sanitiser' && first && getCallee(call) !== 'map' ? first : (getReceiver(call) ?? call);
      return { ...one, subjects: within(subject).filter(isReference) };
    }),
  );
  return [...checks, ...sanitisers];
}

function isUnmistakable(lost: Applied, all: readonly Applied[]): boolean {
  if (lost.strength === 'evident') return true;
  if (lost.kind === 'sanitiser')
    return /escap|^quote|encodeURI/i.test(lost.key) && lost.strength === 'strong';
  if (lost.kind === 'replacement') {
    return (
      lost.key.includes('..') ||
      lost.key === '<' ||
      ESCAPED.test(getArguments(lost.site)[1]?.name ?? '') ||
      byName(SANITISERS, findOwner(lost.site)).some(({ strength }) => strength !== 'weak')
    );
  }
  if (!lost.faults || !hasStrength(lost, 'strong') || lost.key === 'prefix') return false;
  // It was grounds for an error, or a part of a list of forbidden values.
  const [, refusal] = lost.site.parent?.kind === 'branch' ? lost.site.parent.parts : [];
  return (
    (refusal !== undefined &&
      (refusal.kind === 'block' ? refusal.parts : [refusal]).some(({ name }) => name === 'throw')) ||
    all.some((one) => one.site === lost.site && one.strength === 'evident')
  );
}

/** A call that is new in its place, or new conditions, may have taken over the job. */
function isHandedOver({ site, subjects }: Applied, versions: Versions): boolean {
  const { base, head } = versions;
  const paths = new Set(subjects.map(toDottedPath));
  const mentions = (code: Code): boolean => within(code).some((part) => paths.has(toDottedPath(part)));
  const conditions = (side: 'base' | 'head'): Code[] =>
    versions[side]
      .all('branch')
      .flatMap(({ parts: [test] }) =>
        test && findOwner(test) === findOwner(site) && versions.isEdited(side, test) && mentions(test)
          ? test
          : [],
      );
  if (conditions('head').length > conditions('base').length) return true;
  const known = new Set(
    base
      .all('call')
      .filter((call) => findOwner(call) === findOwner(site))
      .map(getCallee),
  );
  return head
    .all('call')
    .filter((call) => versions.isEdited('head', call) && findOwner(call) === findOwner(site))
    .filter((call) => versions.isNear(site, call) && !known.has(getCallee(call)))
    .filter((call) => !PLAIN_CALLS.test(head.qualified(call.parts[0])))
    .some(mentions);
}

function isPlainData(use: Code): boolean {
  const holder = enclosing(use, 'text', 'assign', 'call');
  const place = use.parent === holder ? '' : use.parent?.name;
  return holder?.kind !== 'text' && PLAIN_DATA.test(`${holder?.parts[0]?.name}:${place}`);
}

function remainingUse(lost: Applied, after: readonly Applied[], versions: Versions): Code | undefined {
  const paths = new Set(lost.subjects.map(toDottedPath).filter((path) => path !== 'this'));
  const { first } = versions.inHead(lost.site);
  const protectedStill = new Set(
    after.filter(({ key }) => key === lost.key).flatMap(({ subjects }) => subjects),
  );
  const roots = new Set(lost.subjects.map((code) => findRoot(code).name).filter((name) => name !== 'this'));
  const uses = versions.head
    .all('name', 'member', 'index')
    .filter((code) => isReference(code) && findOwner(code) === findOwner(lost.site))
    .filter((code) => !protectedStill.has(code) && versions.head.describeLines(code).first >= first)
    .filter((code) => lost.kind === 'check' || (versions.isNear(lost.site, code) && !isPlainData(code)))
    .sort((a, b) => a.start - b.start);
  return (
    uses.find((code) => paths.has(toDottedPath(code))) ??
    uses.find((code) => lost.kind === 'check' && roots.has(findRoot(code).name))
  );
}
