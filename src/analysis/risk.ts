import { sum, unique } from '../domain/collections.js';
import { type Change, changedLineCount } from '../domain/file-change.js';
import type { RiskFactor } from '../domain/report.js';
import type { Reach } from '../domain/symbols.js';
import { plural, some } from '../domain/text.js';
import { isTestPath, findSensitiveArea } from './paths.js';
import { findTaggedLanguage } from './syntax/languages.js';

/** Rises quickly at first, and reaches `most` when `count` is `full`. */
function scaled(count: number, full: number, most: number): number {
  return most * Math.min(1, Math.sqrt(count / full));
}

/** The same change always gives the same factors. */
export function listRiskFactors(change: Change, reach: Reach | undefined): RiskFactor[] {
  const product = change.files.filter(({ kind, path }) => kind !== 'documentation' && !isTestPath(path));
  const lines = sum(product.map(changedLineCount));
  const areas = unique(product.flatMap(({ path }) => findSensitiveArea(path) ?? [])).sort();
  // A caller that is matched by name alone is a lead for a reviewer, and too unsure to fail a check.
  const callerFiles = unique(
    reach?.callers
      .filter(({ inTest, path }) => !inTest && !findTaggedLanguage(path))
      .map(({ path }) => path) ?? [],
  ).length;
  const gaps = reach?.testGaps.length ?? 0;

  return [
    [areas.length > 0 ? Math.min(35, 20 + 5 * areas.length) : 0, `touches ${some(areas)}`],
    [scaled(lines, 1000, 25), `${plural(lines, 'line')} changed`],
    [scaled(callerFiles, 20, 20), `called from ${plural(callerFiles, 'other file')}`],
    [scaled(gaps, 10, 15), `${plural(gaps, 'changed definition')} without a test`],
  ];
}
