import type { Environment, Invocation } from './launch.js';

/** A shell refuses any other name, and git reads none. */
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/**
 * An invocation of git, for a shell that was started with `inherited`. Every value is quoted. The variables
 * and the input go to the shell's built-ins, so they appear on no command line.
 */
export function writeCommand(
  { args, directory, env, input }: Invocation & { input?: string },
  inherited: Environment,
): string {
  const settings = Object.keys({ ...inherited, ...env })
    .filter((name) => env[name] !== inherited[name] && VARIABLE_NAME.test(name))
    .map((name) => (env[name] === undefined ? `unset ${name}` : `export ${name}=${quote(env[name])}`));
  const words = ['-C', directory, ...args].map(quote);
  const git = `(${[...settings, `exec git ${words.join(' ')}`].join(' && ')})`;
  return input === undefined ? `${git} </dev/null` : `{ ${writePrinting(input)}; } | ${git}`;
}

/** No word of a shell can hold a NUL, so the format puts them back. */
function writePrinting(text: string): string {
  const [first, ...rest] = text.split('\0').map(quote);
  return `printf %s ${first}${rest.length > 0 ? String.raw`; printf '\000%s' ${rest.join(' ')}` : ''}`;
}

/** Between single quotes, a shell gives no character a meaning but the closing quote. */
function quote(text: string): string {
  if (text.includes('\0')) throw new TypeError('An argument of git cannot hold a NUL.');
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
