// Measures the built product against its targets: `npm run bench -- [NAME...]`. It needs Linux, for /proc.
import '../test/stand-ins/loopback-only.js';
import { cpus } from 'node:os';
import { table } from '../src/cli/layout.js';
import { backup } from './measures/backup.js';
import { modelFree, peer, scale } from './measures/command-line.js';
import { history } from './measures/history.js';
import { latency } from './measures/latency.js';
import { memory, throughput } from './measures/load.js';
import { polling } from './measures/polling.js';
import { push } from './measures/push.js';
import type { Row } from './measures/row.js';

const MEASURES: Record<string, () => Promise<Row[]>> = {
  latency,
  throughput,
  push,
  polling,
  'model-free': modelFree,
  scale,
  peer,
  memory,
  history,
  backup,
};

function cellsOf({ measure, value, unit, most, least }: Row): string[] {
  const amount = (number: number): string => `${Number(number.toPrecision(4))}${unit}`;
  const target =
    most !== undefined ? `at most ${amount(most)}` : least !== undefined ? `at least ${amount(least)}` : '';
  const isMissed = value > (most ?? Infinity) || value < (least ?? -Infinity);
  if (isMissed) process.exitCode = 1;
  return [measure, amount(value), target, isMissed ? 'MISSED' : ''];
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES);
if (!names.every((name) => name in MEASURES)) {
  console.error(`The measures are: ${Object.keys(MEASURES).join(', ')}.`);
  process.exit(2);
}
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}. The stand-ins share these cores.`,
);
for (const name of names)
  console.log(
    `\n${table([[name, '', '', ''], ...((await MEASURES[name]?.()) ?? []).map(cellsOf)]).trimEnd()}`,
  );
