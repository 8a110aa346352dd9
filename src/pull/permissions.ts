import { type Finding, isCritical } from '../domain/finding.js';
import { type Actor, isAmong, needsRole } from '../domain/roles.js';
import { type AuthorAndRules, blocks, isBoundByGate, type Tracking } from '../domain/tracking.js';
import { describeReservation, REFUSALS } from '../render/replies.js';
import type { PullContext } from './context.js';

type Asking = Pick<PullContext, 'repository' | 'policy'>;

/** Undefined when this person may dismiss or ignore these findings. Otherwise, Markdown that says who can. */
export async function checkMayDismiss(
  context: Asking,
  { author, rules }: AuthorAndRules,
  login: string,
  findings: readonly Pick<Finding, 'severity'>[],
): Promise<string | undefined> {
  if (!(await context.repository.hasWriteAccess(login))) return REFUSALS['no access'];
  const actor = findings.some(isCritical) ? await identify(context, login) : { by: login };
  const { who_may_clear_critical } = context.policy;
  return refuseDismissal(actor, findings, { author, rules: { ...rules, who_may_clear_critical } });
}

/** The same for someone who has write access, and has been identified. */
export function refuseDismissal(
  actor: Actor,
  findings: readonly Pick<Finding, 'severity'>[],
  pull: AuthorAndRules,
): string | undefined {
  const reserved = findings.some(isCritical)
    ? refuseReserved(actor, 'dismiss or ignore a critical finding', pull.rules)
    : undefined;
  const clearsGate = findings.some((finding) => blocks(finding, pull.rules));
  return reserved ?? (clearsGate ? refuseOwnGate(actor, pull) : undefined);
}

export function refuseReserved(
  actor: Actor,
  deed: string,
  { who_may_clear_critical: reservation = 'write' }: Pick<Tracking['rules'], 'who_may_clear_critical'>,
): string | undefined {
  return isAmong(actor, reservation) ? undefined : describeReservation(deed, reservation);
}

export function refuseOwnGate({ by }: Actor, pull: AuthorAndRules): string | undefined {
  if (!isBoundByGate(by, pull)) return undefined;
  return REFUSALS[pull.rules.floor ? 'own gate under policy' : 'own gate'];
}

/** Someone with write access, with their role if the policy goes by it. */
export async function identify({ repository, policy }: Asking, by: string): Promise<Actor> {
  return needsRole(policy.who_may_clear_critical) ? { by, role: await repository.getRole(by) } : { by };
}

/** A record's rules are those of its last review, and the operator may have changed the policy since. */
export function followPolicy({ rules }: Tracking, { policy }: Pick<PullContext, 'policy'>): void {
  const reservation = policy.who_may_clear_critical;
  rules.who_may_clear_critical = reservation === 'write' ? undefined : reservation;
}
