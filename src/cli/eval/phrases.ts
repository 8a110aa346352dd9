import { clip, oneLine, plural } from '../../domain/text.js';
import type { Usage } from '../../domain/trace.js';
import type { Label } from '../../eval/cases.js';
import { whereIs } from '../../eval/judge.js';
import type { Estimate } from '../../eval/statistics.js';
import { percent, safe } from '../layout.js';

const LONGEST_DESCRIPTION = 100;

export function labelText(label: Label, kind = label.category): string {
  const description = clip(oneLine(label.description ?? ''), LONGEST_DESCRIPTION);
  return safe([whereIs(label), kind && `[${kind}]`, description].filter(Boolean).join(' '));
}

/** A count, which is a mean where cases were repeated. */
export function amount(count: number): string {
  return count.toLocaleString('en-US', { maximumFractionDigits: 2 });
}

export function estimateText(estimate: Estimate | null): string {
  if (!estimate) return '-';
  return `${percent(estimate.value)} (${Math.round(estimate.low * 100)}-${Math.round(estimate.high * 100)})`;
}

export function usageText({ calls, input_tokens, cached_tokens, output_tokens, cost_usd }: Usage): string {
  const tokens = `${amount(input_tokens)} tokens in (${amount(cached_tokens)} cached), ${amount(output_tokens)} out`;
  return `${plural(calls, 'call')}, ${tokens}, ${dollars(cost_usd)}`;
}

export function dollars(usd: number | null): string {
  return usd === null ? 'no known price' : `$${usd.toFixed(usd < 1 ? 4 : 2)}`;
}
