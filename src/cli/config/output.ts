import { stringify } from 'yaml';
import { CONFIG_KEYS } from '../../config/repository.js';
import type { ResolvedConfig } from '../../config/resolve-config.js';
import { linesText, safe, table } from '../layout.js';
import type { ConfigOptions } from './options.js';

interface Setting {
  /** Null where nothing is set. */
  value: unknown;
  from: string[];
}

export const WRITERS: Record<ConfigOptions['format'], (resolved: ResolvedConfig) => string> = {
  json(resolved) {
    const { config, notices } = resolved;
    const settings = Object.fromEntries(listSettings(resolved));
    return `${JSON.stringify({ version: 1, settings, below_policy: config.belowFloor, notices }, undefined, 2)}\n`;
  },

  text(resolved) {
    const { config, notices } = resolved;
    const rows = listSettings(resolved).map(([key, { value, from }]) => [
      key,
      from.join(' + '),
      writeValue(value),
    ]);
    const below = Object.entries(config.belowFloor ?? {}).map(([key, value]) => [key, writeValue(value)]);
    return [
      table([['Key', 'From', 'Value'], ...rows], Infinity),
      below.length > 0 &&
        `For findings less severe than ${config.floor}, the repository's filters hold:\n${table(below, Infinity)}`,
      linesText(notices.map(safe)),
    ]
      .filter(Boolean)
      .join('\n');
  },
};

function listSettings({ config, origins }: ResolvedConfig): [string, Setting][] {
  const values = { ...config, who_may_clear_critical: config.who_may_clear_critical ?? 'write' };
  return [...CONFIG_KEYS, 'who_may_clear_critical' as const].map((key) => [
    key,
    { value: values[key] ?? null, from: origins[key] ?? ['default'] },
  ]);
}

function writeValue(value: unknown): string {
  const options = {
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    blockQuote: false,
    lineWidth: 0,
  } as const;
  return value === null ? 'not set' : stringify(value, options);
}
