import { groupBy } from '../../../domain/collections.js';
import { squeeze } from '../../../domain/text.js';
import { isReference, findOwner } from '../code/code.js';
import type { Program } from '../code/program.js';
import { EXPOSURE } from '../tables/sources.js';
import type { Versions } from '../versions.js';
import { isOpen, type TracedUse } from './compare.js';
import { hasStrength, makesUpFor, type Protection, rankProtection } from './protection-strength.js';
import type { Flow } from './trace.js';
import type { Use } from './uses.js';

export interface Loss {
  flow: Flow;
  protection: Protection;
}

/** The strongest protection that a flow had in the base and lacks in the head, with nothing in its place. */
export function lostProtection(was: TracedUse, is: TracedUse, versions: Versions): Loss | undefined {
  // A call that no longer goes through a shell has no need of the quoting that it had.
  if (is.fault === 'command-injection' && was.from === 'caller' && ['remote', 'none'].includes(is.from))
    return undefined;
  const passes = was.flows.flatMap((flow) =>
    listLandmarks(flow, versions.base).map((landmark) => ({ landmark, flow })),
  );
  const flowsThrough = groupBy(passes, ({ landmark }) => landmark);
  const flowsAlong = groupBy(was.flows, (flow) => listLandmarks(flow, versions.base).join());
  return is.flows
    .flatMap((flow) => {
      // Its former selves took the same way, or else pass the point nearest to its start.
      const landmarks = listLandmarks(flow, versions.head);
      const former =
        flowsAlong.get(landmarks.join())?.map((old) => ({ flow: old })) ??
        landmarks.map((landmark) => flowsThrough.get(landmark)).find(Boolean) ??
        [];
      const losses = former.map((old) => lostBetween(old.flow, flow, is, versions));
      return losses.every((lost) => lost.length > 0)
        ? losses.flat().map((protection) => ({ flow, protection }))
        : [];
    })
    .sort(
      (a, b) =>
        rankProtection(b.protection) - rankProtection(a.protection) || b.flow.exposure - a.flow.exposure,
    )[0];
}

function listLandmarks({ trail }: Flow, program: Program): string[] {
  return trail.filter(isReference).map((code) => `${findOwner(code)} ${squeeze(program.readText(code))}`);
}

function lostBetween(was: Flow, is: Flow, use: Use, versions: Versions): Protection[] {
  const missingFrom = (flow: Flow) => (one: Protection) =>
    flow.protections.every(({ key }) => key !== one.key);
  const gained = is.protections.filter(missingFrom(was));
  return was.protections
    .filter(missingFrom(is))
    .filter((lost) => versions.isEdited('base', lost.site) || versions.isEdited('base', lost.code))
    .filter(
      (lost) =>
        !gained.some(
          (one) =>
            makesUpFor(one, lost) || (one.strength === 'unknown' && versions.isNear(lost.site, one.site)),
        ),
    )
    .filter((lost) => matters(lost, is, use));
}

/** The less surely something was there for safety, the more must be at stake. */
function matters(lost: Protection, flow: Flow, { from, pattern, hasPrototype }: Use): boolean {
  if (pattern) return lost.key === 'length';
  // An object that now comes from a helper or a parameter may still have no prototype.
  if (lost.key === 'dictionary' && !hasPrototype) return false;
  const remains = (least: Protection['strength'], kind?: Protection['kind']): boolean =>
    flow.protections.some((one) => hasStrength(one, least) && (!kind || one.kind === kind));
  if (lost.kind === 'sanitiser' && remains('strong', 'sanitiser')) return false;
  if (lost.strength === 'unknown') {
    const least = from === 'remote' ? EXPOSURE.remote : EXPOSURE.caller;
    return from !== 'none' && flow.exposure >= least && !remains('weak');
  }
  if (lost.strength === 'evident') return true;
  if (lost.strength === 'strong') return from !== 'none' || lost.faults !== undefined;
  if (!isOpen(flow) && (!lost.faults || from === 'joined') && !remains('weak')) return false;
  const isPointed = lost.faults !== undefined || lost.kind !== 'check';
  const least = from === 'caller' ? EXPOSURE.unknown : isPointed ? EXPOSURE.caller : EXPOSURE.remote;
  return from !== 'none' && flow.exposure >= least && (lost.faults !== undefined || !remains('strong'));
}
