// Times masking on 200 kB of one piece of syntax repeated, the input on which a regular expression would
// backtrack: `tsx bench/masking-time.ts`.
import { scanForSecrets } from '../src/analysis/secrets/mask.js';
import { PIECES } from '../test/analysis/secrets/pieces.js';

const OPENINGS = [
  'password=',
  'password="',
  'pw(',
  'password:\n ',
  '<password>',
  'name: password ',
  '-----BEGIN PRIVATE KEY'.concat('-----'),
];

const rows = [...PIECES, ...OPENINGS].flatMap((piece) =>
  ['a.js', 'a.yml'].map((path) => {
    const started = process.cpuUsage();
    scanForSecrets(`password = ${piece.repeat(200_000 / piece.length)}`, path);
    return { piece, path, ms: Math.round(process.cpuUsage(started).user / 1000) };
  }),
);
console.table(rows.sort((a, b) => b.ms - a.ms).slice(0, 5));
