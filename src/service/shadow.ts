import type { HostRepository } from '../pull/ports/host.js';
import { isRefusal } from '../pull/publish/refusals.js';
import { fetchSettings } from '../pull/settings.js';
import { withShadow } from '../pull/shadow.js';
import type { Scope } from '../store/keys.js';
import type { Sightings } from '../store/shadow-state.js';
import type { JobContext, Service } from './context.js';

export type ShadowContext = Pick<Service, 'store'> & {
  settings: Pick<Service['settings'], 'operator'>;
} & Partial<Pick<JobContext, 'origin'>>;

/** A job gets one answer, which is found when it first wants to write. */
export function heedShadow(context: ShadowContext, scope: Scope, repository: HostRepository): HostRepository {
  let finding: Promise<Sightings> | undefined;
  return withShadow(repository, async (at = Infinity) => {
    const { on, off } = await (finding ??= findShadow(context, scope, repository));
    return on > off || at <= on;
  });
}

/**
 * The first check is written before git has fetched the settings, and a command fetches nothing, so the host is
 * asked for them. The jobs that follow from one webhook share the answer.
 */
async function findShadow(
  { settings, store, origin }: ShadowContext,
  scope: Scope,
  repository: HostRepository,
): Promise<Sightings> {
  const state = store.shadow(scope);
  const [known, last] = await Promise.all([store.repositories.get(scope), state.load()]);
  const lastAt = Math.max(last.on, last.off);
  const now = Math.max(Date.now(), lastAt + 1);
  let isOn = settings.operator.shadow;
  if (!isOn) {
    if (lastAt > Math.max(origin?.at ?? now, known?.seenAt ?? now)) return last;
    try {
      isOn = (await fetchSettings({ repository, policy: settings.operator.policy }, last.path)).config.shadow;
    } catch (error) {
      if (isRefusal(error)) return last;
      throw error;
    }
  }
  const found = isOn ? 'on' : 'off';
  await state.note(found, now);
  return { ...last, [found]: now };
}
