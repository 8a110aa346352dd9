import { sum } from '../domain/collections.js';
import type { ServerError } from './server-error.js';

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION = /([\d.]+) ?(ms|s|m|h)/gi;

/** The milliseconds for which a server asks to be left alone: in a header, in its body or in words. */
export function readStatedWait({ headers, body, message }: ServerError): number | undefined {
  const header = (name: string): string => headers?.get(name) ?? '';
  const text = JSON.stringify(body) ?? '';
  const untilReset = (limit: string): number =>
    header(`x-ratelimit-remaining-${limit}`) === '0'
      ? parseDuration(header(`x-ratelimit-reset-${limit}`))
      : 0;
  return [
    Number(header('retry-after-ms')),
    Number(header('retry-after')) * 1000,
    /[a-z]/i.test(header('retry-after')) ? Date.parse(header('retry-after')) - Date.now() : 0,
    // Gemini, and OpenRouter.
    parseDuration(/retryDelay\W+([\d.]+s)/.exec(text)?.[1]),
    Number(/x-ratelimit-reset\W+(\d{13})/i.exec(text)?.[1]) - Date.now(),
    parseDuration(
      /(?:retry|try again) (?:in|after) ((?:[\d.]+ ?(?:ms|s|m|h))+)/i.exec(
        message.replace(/milliseconds/, 'ms'),
      )?.[1],
    ),
    Math.max(untilReset('requests'), untilReset('tokens')),
  ].find((ms) => ms > 0);
}

/** Such as `1m30.5s`, `20ms` or `6 s`. */
function parseDuration(text = ''): number {
  return sum(
    [...text.matchAll(DURATION)].map(
      ([, amount, unit = '']) => Number(amount) * (UNITS[unit.toLowerCase()] ?? 0),
    ),
  );
}
