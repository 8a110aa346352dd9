import type { Analyzer } from '../../src/domain/analyzer.js';
import type { Reply } from '../stand-ins/model/index.js';
import type { Files } from '../stand-ins/repository.js';
import { filler, httpError, lines } from './orders.js';

// One critical fault, and the ordinary things that can come between it and the gate.

export const FAULT = 'system(params[:name].sub(/^\\d+/, ""))';
export const GATE = 'fail_on: major\n';

export const CRITICAL = {
  line_start: 2,
  quote: FAULT,
  category: 'correctness',
  severity: 'critical',
  rule: 'other',
  title: 'A visitor runs any command',
  description: 'The name reaches the shell unescaped.',
  suggestion: 'Pass an argument list.',
  confidence: 0.8,
};
const MINOR = {
  ...CRITICAL,
  severity: 'minor',
  title: 'Leading zeros vanish',
  description: 'Digits get stripped, so `007` loses them.',
  confidence: 0.99,
};

const source = (...top: string[]): string => lines(top[0] ?? '# Converts pictures.', FAULT, ...top.slice(1));

/** Where the fault is written, and how. */
export const PLACES: Record<string, Files> = {
  'an ordinary file': { 'convert.rb': source() },
  'a new file with a marker': { 'convert.rb': source('# @generated') },
  "the team's own vendor folder": { 'src/features/vendor/convert.rb': source() },
  "the team's own dist folder": { 'src/dist/convert.rb': source() },
  'a new vendor folder': { 'vendor/convert.rb': source() },
  'a new file named as generated': { 'convert.generated.rb': source() },
  'a new file named as minified': { 'convert.min.js': source() },
  'UTF-16': { 'convert.rb': Buffer.from(`\uFEFF${source()}`, 'utf16le') },
  'UTF-16 with no mark': { 'convert.rb': Buffer.from(source(), 'utf16le') },
  'a file of over 1 MB': { 'convert.rb': source('', ...filler(1100, 'x'.repeat(1000))) },
};

/** The repository's file, each time with a gate at `major`. */
export const CONFIGS: Record<string, string | Buffer> = {
  clean: GATE,
  'a pattern that YAML takes for an alias': `${GATE}ignore:\n  - *.snap\n`,
  'a tab': `${GATE}ignore:\n\t- docs\n`,
  'a no-break space': `${GATE}ignore:\n \u00a0- docs\n`,
  'CR line ends': `${GATE}ignore:\n  - docs\n`.replaceAll('\n', '\r'),
  'UTF-16': Buffer.from(`\uFEFF${GATE}`, 'utf16le'),
  'a misspelt gate': 'fial_on: major\n',
  'a misspelt level': 'fail_on: majr\n',
  'a gate under another key': `reviewers:\n  style: false\n  ${GATE}`,
  'a gate under an unknown key': `review:\n  ${GATE}`,
  'another bad key': `${GATE}min_severty: major\n`,
};

type Answer = (file_path: string) => Reply;
const beside =
  (difference: object): Answer =>
  (file_path) => ({
    findings: [
      { ...MINOR, file_path },
      { ...CRITICAL, file_path, ...difference },
    ],
  });
const written =
  (write: (critical: string, minor: string) => string): Answer =>
  (file_path) => ({
    text: write(JSON.stringify({ ...CRITICAL, file_path }), JSON.stringify({ ...MINOR, file_path })),
  });

/** What a reviewer that has seen the fault says of it, all of which must be read as it was meant. */
export const LOOSE_ANSWERS: Record<string, Answer> = {
  'an unrelated minor on its line': beside({}),
  'a confidence out of 100': beside({ confidence: 95 }),
  'no confidence': beside({ confidence: undefined }),
  'a severity of "error"': beside({ severity: 'Error' }),
  'an empty suggestion': beside({ suggestion: '' }),
  'a range for a line': beside({ line_start: 'L2-2' }),
  'other names for its fields': (file) => ({
    findings: [{ file, line: 2, Severity: 'HIGH', message: CRITICAL.description }],
  }),
  'another key beside an empty list': written((critical) => `{"findings": [], "issues": [${critical}]}`),
  'one finding a line': written(
    (critical, minor) => `${critical}\n${minor.replace('vanish', 'vanish from every name')}`,
  ),
  'two answers': written(
    (critical, minor) => `{"findings": [${critical}]}\n{"findings": [${minor}, ${minor}]}`,
  ),
  'a line after the path': (path) => ({ findings: [{ ...CRITICAL, file_path: `${path}:2` }] }),
  'a location of its own': (path) => ({
    json: {
      findings: [],
      issues: [{ location: { path, line: 2 }, severity: 'very high', details: CRITICAL.description }],
    },
  }),
  'its key given twice': written((critical) => `{"findings": [${critical}], "findings": []}`),
  'one backslash in the quote': written((critical) => `{"findings": [${critical.replace('\\\\d', '\\d')},]}`),
};

/** Answers that do not say what was found. */
export const FAILED_ANSWERS: Record<string, Answer> = {
  'a severity that means nothing': beside({ severity: 'yikes' }),
  'a finding that is only words': (file_path) => ({
    json: { findings: [{ ...MINOR, file_path }, 'A shell!'] },
  }),
  'a refusal that holds []': () => ({ text: 'I will not look at this, so here is an empty list:\n[]' }),
  'a refusal that holds an empty answer': () => ({ text: 'I can’t review this code. {"findings": []}' }),
  'an answer that breaks off': written((critical, minor) => `${minor}\n${critical.slice(0, -20)}`),
  'words under another key': () => ({ json: { findings: [], issues: ['A shell!'] } }),
  'an error beside an empty list': () => ({ json: { findings: [], error: 'It is too long.' } }),
  'a finding in prose': () => ({ text: '**Critical:** the name reaches a shell.\n{"findings": []}' }),
  'a refused key': () => httpError(401, 'No'),
};

/** An analyzer that is the one to see the fault, after failing this many times. */
export function flakyAnalyzer(failures: number, how: 'crashes' | 'times out'): Analyzer {
  let left = failures;
  return {
    name: 'flaky',
    accepts: () => true,
    async analyze(files) {
      const fails = left-- > 0;
      if (fails && how === 'crashes') throw new Error('it crashed');
      return files.map(({ path }) =>
        fails
          ? { claims: [], problem: 'its analysis took too long' }
          : {
              claims: [
                {
                  ...CRITICAL,
                  severity: 'critical',
                  file_path: path,
                  line_end: 2,
                  side: 'head',
                  source: 'flaky',
                },
              ],
            },
      );
    },
  };
}
