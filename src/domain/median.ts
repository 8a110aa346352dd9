import quickselect from 'quickselect';

/** The middle number, or the mean of the middle two. It is not a number when there are none. */
export function median(numbers: readonly number[]): number {
  if (numbers.length === 0) return NaN;
  const copy = [...numbers];
  const upper = Math.floor(copy.length / 2);
  quickselect(copy, upper);
  const middle = copy[upper] ?? NaN;
  return copy.length % 2 ? middle : (middle + copy.slice(0, upper).reduce((a, b) => Math.max(a, b))) / 2;
}
