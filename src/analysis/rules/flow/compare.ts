import { type Code, isReference, findOwner, toDottedPath, within } from '../code/code.js';
import { MEANT_FOR } from '../tables/sinks.js';
import { EXPOSURE, TRUSTED } from '../tables/sources.js';
import { pairUp, type Versions } from '../versions.js';
import { hasStrength } from './protection-strength.js';
import type { Flow } from './trace.js';
import type { Use } from './uses.js';

export interface TracedUse extends Use {
  flows: Flow[];
}

/** Gives each use in the head the one that it was in the base, if any. */
export function pairUses(
  base: TracedUse[],
  head: TracedUse[],
  versions: Versions,
): Map<TracedUse, TracedUse> {
  const hasSameOwner = (was: Use, is: Use): boolean => findOwner(was.code) === findOwner(is.code);
  const isRewritten = (was: Use, is: Use): boolean =>
    versions.isEdited('base', was.code) && versions.isEdited('head', is.code);
  const tests: ((was: TracedUse, is: TracedUse) => boolean)[] = [
    (was, is) => versions.isSamePlace(was.code, is.code) && was.code.kind === is.code.kind,
    (was, is) => versions.isSameText(was.code, is.code) && hasSameOwner(was, is),
    (was, is) => versions.isNear(was.code, is.code) && was.code.kind === is.code.kind,
    (was, is) => versions.isSameText(was.code, is.code),
    (was, is) => isRewritten(was, is) && hasSameOwner(was, is),
    (was, is) =>
      isRewritten(was, is) &&
      was.flows.some((old) => is.flows.some((flow) => describeInput(old) === describeInput(flow))),
  ];
  return pairUp(
    base,
    head,
    tests.map((test) => (was, is) => was.fault === is.fault && test(was, is)),
  );
}

/** The name under which a flow's data first appears. */
export function describeInput({ trail }: Flow): string {
  return trail.map(toDottedPath).find((path) => /^[^.#]/.test(path)) ?? '';
}

/** The most exposed flow that is open in the head, and was absent or closed in the base. */
export function newFlow(was: TracedUse | undefined, is: TracedUse, versions: Versions): Flow | undefined {
  const before = was?.flows.filter((flow) => isOpen(flow) && isWorthReporting(flow, was)) ?? [];
  const now = is.flows.filter((flow) => isOpen(flow) && isWorthReporting(flow, is));
  const inputs = (flows: Flow[]): number => new Set(flows.map(describeInput)).size;
  return (
    now
      .filter((flow) =>
        before.every((old) => describeInput(old) !== describeInput(flow) || old.exposure < flow.exposure),
      )
      // As many inputs as before, under other names, are the same inputs.
      .filter((flow) => inputs(now) > inputs(before) || before.every((old) => old.exposure < flow.exposure))
      .filter((flow) => [is.code, ...flow.trail].some((code) => versions.isEdited('head', code)))
      // A value of unknown origin is suspect only where the same job was done without this sink.
      .filter(
        (flow) => flow.exposure > EXPOSURE.unknown || (before.length === 0 && versions.isRewrite(is.code)),
      )
      .sort((a, b) => b.exposure - a.exposure)[0]
  );
}

/** What an unknown call returns is taken for its argument only where it is then spliced into a text. */
export function isOpen({ protections, joined }: Flow): boolean {
  return !protections.some(
    (one) => hasStrength(one, 'weak') || (one.strength === 'unknown' && !joined && one.kind === 'sanitiser'),
  );
}

function isWorthReporting(flow: Flow, { from, fault }: Use): boolean {
  if (from === 'none' || (fault === 'open-redirect' && isReferrer(flow))) return false;
  if (flow.exposure === EXPOSURE.unknown && (from !== 'caller' || isTrusted(flow))) return false;
  if (flow.exposure === EXPOSURE.remote) return true;
  return (
    (from === 'caller' || (from === 'joined' && flow.joined)) && !MEANT_FOR[fault]?.test(describeInput(flow))
  );
}

/** A redirect to the referrer leads back to where the visitor already was. */
function isReferrer({ trail: [origin] }: Flow): boolean {
  const header = origin?.kind === 'call' ? `headers.${origin.parts[1]?.name}` : toDottedPath(origin);
  return /(?:headers|^request)\.referr?er$/i.test(header);
}

function isTrusted(flow: Flow): boolean {
  return (
    flow.trail[0]?.kind === 'call' || describeInput(flow) === 'this' || TRUSTED.test(describeInput(flow))
  );
}

/** A flow into a use that has taken the place of a harmless call or property, and that twin. */
export function downgrade(
  was: TracedUse | undefined,
  is: TracedUse,
  versions: Versions,
): { flow: Flow; twin: Code } | undefined {
  const twin = replacedTwin(is, was, versions);
  if (!twin) return undefined;
  const given = new Set(within(twin).filter(isReference).map(toDottedPath));
  const [flow] = is.flows
    .filter((one) => isOpen(one) && !TRUSTED.test(describeInput(one)))
    .filter(
      (one) =>
        is.from === 'caller' ||
        is.from === 'remote' ||
        one.joined ||
        one.trail.some((code) => given.has(toDottedPath(code))),
    )
    .sort((a, b) => b.exposure - a.exposure);
  return flow && { flow, twin };
}

function replacedTwin(is: TracedUse, was: TracedUse | undefined, versions: Versions): Code | undefined {
  if (was?.code.kind === 'call' && is.from === 'caller' && (was.from === 'remote' || was.from === 'none'))
    return was.code;
  const { twins, code: sink } = is;
  const isNewText = sink.kind === 'text' && is.fault === 'xss' && was?.code.kind !== 'text';
  if (!twins || (sink.kind === 'text' && !isNewText) || !versions.isEdited('head', sink)) return undefined;
  const edited = (side: 'base' | 'head'): Code[] =>
    versions[side]
      .all('call', 'assign', 'pair')
      .filter((code) => (code.kind === 'pair') === (sink.kind === 'pair') && versions.isEdited(side, code))
      .filter((code) => twins.test(code.kind === 'pair' ? code.name : (code.parts[0]?.name ?? '')));
  const before = edited('base').filter((code) => versions.isNear(code, sink));
  const after = edited('head').filter((code) => findOwner(code) === findOwner(sink));
  return before.length > after.length ? before[0] : undefined;
}
