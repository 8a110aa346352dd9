/** One thing that was looked at. Unless it is well, its message names the fix. */
export interface Diagnosis {
  status: 'ok' | 'warn' | 'fail';
  message: string;
}

export const ok = (message: string): Diagnosis => ({ status: 'ok', message });
export const warn = (message: string): Diagnosis => ({ status: 'warn', message });
export const fail = (message: string): Diagnosis => ({ status: 'fail', message });

export function isAtLeastVersion(version: string, oldest: string): boolean {
  return version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}
