import { isProof, isSuspicion } from '../../analysis/basis.js';
import type { Finding } from '../../domain/finding.js';

/**
 * What a finding rests on. A `guess` is a model's finding or a rule's suspicion, a `proof` is a secret or a traced
 * flow, and an `observation` is whatever else an analyzer saw.
 */
export type Basis = 'guess' | 'observation' | 'proof';

/** The firmest basis among findings that are one problem. */
export function findBasis(
  findings: readonly (Finding & { basis?: Basis })[],
  isReviewer: (source: string) => boolean,
): Basis {
  const bases = findings.map((finding): Basis => {
    if (finding.basis) return finding.basis;
    if (finding.sources.every(isReviewer) || isSuspicion(finding)) return 'guess';
    return isProof(finding) ? 'proof' : 'observation';
  });
  return (['proof', 'observation'] as const).find((basis) => bases.includes(basis)) ?? 'guess';
}
