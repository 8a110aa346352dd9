import quickselect from 'quickselect';

/** The middle number, or the mean of the middle two. It is not a number when there are none. */
export function median(numbers: readonly number[]): number {
  const copy = numbers.slice();
  const upper = Math.floor(copy.length / 2);
  quickselect(copy, upper);
  const middle = copy[upper] ?? NaN;
  if (copy.length % 2) return middle;
  quickselect(copy, upper - 1, 0, upper - 1);
  return (middle + (copy[upper - 1] ?? NaN)) / 2;
}
