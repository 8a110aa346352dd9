import type { Environment, Invocation } from './launch.js';

/**
 * An invocation of git, for a shell that was started with `inherited`. Every value is quoted. The variables
 * and the input go to the shell's built-ins, so they appear on no command line.
 */
export function writeCommand({ args, directory, env, input }: Invocation, inherited: Environment): string {
  const settings = Object.keys({ ...inherited, ...env })
    .filter((name) => env[name] !== inherited[name])
    .map((name) =>
      env[name] === undefined ? `unset ${quote(name)}` : `export ${quote(`${name}=${env[name]}`)}`,
    );
  const words = ['-C', directory, ...args].map(quote);
  const git = `(${[...settings, `exec git ${words.join(' ')}`].join(' && ')})`;
  if (input === undefined) return `${git} </dev/null`;
  const pieces = input.split('\0').map((piece) => `printf %s ${quote(piece)}`);
  return `{ ${pieces.join(String.raw`; printf '\000'; `)}; } | ${git}`;
}

/** Between single quotes, a shell gives no character a meaning but the closing quote. */
function quote(text: string): string {
  if (text.includes('\0')) throw new TypeError('An argument of git cannot hold a NUL.');
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
