import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import { describeError, UsageError } from '../domain/errors.js';
import type { Environment } from '../git/git.js';

/** Throws a `UsageError` that names the file and what is wrong with it. */
export function readTextFile(path: string): string {
  if (!existsSync(path)) throw new UsageError(`The file ${path} does not exist.`);
  let text: string;
  try {
    text = new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new UsageError(`${path} cannot be read (${describeError(error)}).`);
  }
  if (text.includes('\0')) throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  // With CR alone as the line end, a first line that is a comment would swallow the file.
  return text.replace(/\r\n?/g, '\n');
}

export function findDotenv(named: string | undefined, byDefault?: string): string | undefined {
  return named ?? (byDefault && existsSync(byDefault) ? byDefault : undefined);
}

/** The environment over a dotenv file, which must exist only if the user named it. */
export function withDotenv(env: Environment, named: string | undefined, byDefault?: string): Environment {
  const path = findDotenv(named, byDefault);
  if (!path) return env;
  const content = readTextFile(path);
  // Node 20 takes an indented comment, or a line of spaces, for the start of the next name.
  const entries = Object.entries(parseEnv(content.replace(/^[ \t]+/gm, '')));
  const stray = entries.find(([name]) => !/^[\w.-]+$/.test(name));
  if (stray) {
    const line = content.split('\n').findIndex((text) => text.includes(stray[0].split('\n')[0] ?? '')) + 1;
    throw new UsageError(
      `${path}, line ${line}: expected NAME=value. A value of several lines needs quotes.`,
    );
  }
  const fromFile = Object.fromEntries(entries.map(([name, value]) => [name.toUpperCase(), value]));
  return { ...fromFile, ...Object.fromEntries(Object.entries(env).filter(([, value]) => value !== '')) };
}

/** A name in `over` replaces those of any letter case in `base`, since `https_proxy` would beat `HTTPS_PROXY`. */
export function overlay<Value>(
  base: Readonly<Record<string, Value>>,
  over: Readonly<Record<string, Value>>,
): Record<string, Value> {
  const given = new Set(Object.keys(over).map((name) => name.toUpperCase()));
  const kept = Object.entries(base).filter(([name]) => !given.has(name.toUpperCase()));
  return { ...Object.fromEntries(kept), ...over };
}

/** Reads settings, and gathers what is wrong with them, so that one message can name every problem. */
export class Variables {
  private readonly problems = new Set<string>();

  constructor(readonly env: Environment) {}

  /** An empty variable counts as not set. */
  optional(name: string): string | undefined {
    return this.env[name]?.trim() || undefined;
  }

  required(name: string, fix: string): string {
    const value = this.optional(name);
    if (!value) this.complain(`${name} is not set. ${fix}`);
    return value ?? '';
  }

  parsed<Value>(name: string, schema: z.ZodType<Value>, expected: string): Value | undefined {
    const value = this.optional(name);
    const result = value === undefined ? undefined : schema.safeParse(value);
    if (result?.success === false) this.complain(`${name} must be ${expected}.`);
    return result?.data;
  }

  httpUrl(name: string, example: string): string | undefined {
    return this.parsed(name, z.url({ protocol: /^https?$/ }), `an address such as ${example}`)?.replace(
      /\/+$/,
      '',
    );
  }

  /** No shell has expanded a `~` that comes from a dotenv file. */
  path(name: string): string | undefined {
    return this.optional(name)?.replace(/^~(?=\/|$)/, homedir);
  }

  /** The text of the file that a variable names. */
  file(name: string): string | undefined {
    const path = this.path(name);
    try {
      return path && readTextFile(path);
    } catch (error) {
      this.complain(`${name}: ${describeError(error)}`);
      return undefined;
    }
  }

  complain(problem: string): void {
    this.problems.add(problem);
  }

  /** Throws if anything was wrong. */
  check(): void {
    if (this.problems.size > 0)
      throw new UsageError(['Fix these settings:', ...this.problems].join('\n  - '));
  }
}
