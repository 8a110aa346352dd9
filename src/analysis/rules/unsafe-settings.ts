import {
  getArguments,
  getCallee,
  type Code,
  enclosing,
  findOwner,
  toDottedPath,
  within,
} from './code/code.js';
import type { Program } from './code/program.js';
import { type Problem, quoted } from './problem.js';
import {
  CERTIFICATE_SWITCHES,
  CONSTANT_TIME,
  PASSWORD_NAME,
  REASSEMBLES,
  SECRET_NAME,
  STRONG_RANDOM,
  TOKEN_UNVERIFIED,
  TOKEN_VERIFIED,
  UNVERIFIED_CALLS,
  WEAK_CIPHER,
  WEAK_HASH,
  WEAK_RANDOM,
} from './tables/settings.js';
import { introduced, type Versions } from './versions.js';

interface Setting extends Pick<Problem, 'rule' | 'title' | 'suggestion'> {
  harm: string;
  find: (program: Program, versions: Versions) => Code[];
}

const SETTINGS: Setting[] = [
  {
    rule: 'insecure-transport',
    title: 'Certificates are no longer checked',
    harm: 'accepts any certificate, so whoever is on the network path can read and change the traffic.',
    suggestion:
      "Leave the check on. For a private certificate, add its authority to the client's trusted ones.",
    find: (program) => [
      ...program.all('pair', 'assign').filter((code) => switchesChecksOff(code, program)),
      ...findCalls(UNVERIFIED_CALLS, program),
    ],
  },
  {
    rule: 'insecure-transport',
    title: 'An address was changed from HTTPS to HTTP',
    harm: 'was fetched over HTTPS before. Whoever is on the network path can now read and change the traffic.',
    suggestion: 'Keep the `https://` address.',
    find: (program, { base }) => {
      const plain = program
        .all('string')
        .filter(({ name }) => /^http:\/\/(?!localhost|127\.|www\.w3\.org)\w/.test(name));
      const isIn = (side: Program, address: string): boolean =>
        side.all('string').some(({ name }) => name === address);
      return plain.filter(({ name }) => {
        const secure = name.replace('http', 'https');
        return isIn(base, secure) && !isIn(program, secure);
      });
    },
  },
  {
    rule: 'weak-crypto',
    title: 'A secret comes from a predictable generator',
    harm: 'is not made for secrets: its next values can be worked out from earlier ones.',
    suggestion: 'Use `crypto.randomBytes` or `crypto.getRandomValues`; in Python, the `secrets` module.',
    find: (program, versions) => {
      const strong = findCalls(STRONG_RANDOM, versions.base);
      const isDowngrade = strong.length > findCalls(STRONG_RANDOM, program).length;
      return findCalls(WEAK_RANDOM, program).filter(
        (call) =>
          SECRET_NAME.test(describePurpose(call)) ||
          (isDowngrade &&
            strong.some((old) => findOwner(old) === findOwner(call) || versions.isNear(old, call))),
      );
    },
  },
  {
    rule: 'weak-crypto',
    title: 'A secret is hashed with a broken algorithm',
    harm: 'hashes a secret so fast that a leaked hash is reversed by trying guesses.',
    suggestion: 'Hash passwords with scrypt, Argon2 or bcrypt, and sign with HMAC-SHA-256.',
    find: (program) =>
      program
        .all('call')
        .filter(
          (call) =>
            WEAK_HASH.test(withAlgorithm(call, program)) &&
            PASSWORD_NAME.test(
              `${describePurpose(call)} ${within(findChain(call)).map(toDottedPath).join()}`,
            ),
        ),
  },
  {
    rule: 'weak-crypto',
    title: 'Data is encrypted with a broken cipher or mode',
    harm: 'gives away patterns in the data, or its key.',
    suggestion: 'Use AES-GCM or ChaCha20-Poly1305, with a new random nonce for each message.',
    find: (program) => program.all('call').filter((call) => WEAK_CIPHER.test(withAlgorithm(call, program))),
  },
  {
    rule: 'weak-crypto',
    title: 'A secret is no longer compared in constant time',
    harm: 'stops at the first difference, so its timing tells how much of a guess is right.',
    suggestion: 'Compare with `crypto.timingSafeEqual`; in Python, `hmac.compare_digest`.',
    find: (program, versions) =>
      findReplacing(
        CONSTANT_TIME,
        program,
        versions,
        program
          .all('operation')
          .filter(
            ({ name, parts }) =>
              /^[!=]==?$/.test(name) && parts.every(({ kind }) => kind !== 'constant' && kind !== 'string'),
          ),
      ),
  },
  {
    rule: 'weak-crypto',
    title: 'A token is read without being verified',
    harm: 'does not check the signature, so anyone can write a token that it accepts.',
    suggestion: 'Verify the token, with a fixed list of algorithms.',
    find: (program, versions) =>
      findReplacing(TOKEN_VERIFIED, program, versions, findCalls(TOKEN_UNVERIFIED, program)),
  },
  {
    rule: 'incomplete-sanitization',
    title: 'A dangerous sequence is removed only once',
    harm: 'makes one pass, and what is left can close up into the same sequence: `....//` becomes `../`.',
    suggestion: 'Refuse such a value, or repeat the replacement until nothing changes.',
    find: (program) =>
      program.all('call').filter((call) => {
        const [pattern, replacement] = getArguments(call).map((value) => program.resolveValue(value));
        const isRemoval =
          /^replace(?:All)?$/.test(getCallee(call)) && replacement?.kind === 'string' && !replacement.name;
        return isRemoval && REASSEMBLES.test(pattern?.name ?? '') && !enclosing(call, 'loop');
      }),
  },
];

/** Transport, cryptography and sanitising that the change made unsafe. */
export function unsafeSettings(versions: Versions): Problem[] {
  return SETTINGS.flatMap(({ find, harm, ...wording }) =>
    introduced(versions, (program) => find(program, versions)).map((code) => ({
      ...wording,
      severity: 'major',
      confidence: 0.8,
      description: `${quoted(versions.head.readText(code))} ${harm}`,
      at: versions.head.describeLines(code),
    })),
  );
}

function switchesChecksOff(code: Code, program: Program): boolean {
  const [name, value] = [code.kind === 'pair' ? code.name : (code.parts[0]?.name ?? ''), code.parts.at(-1)];
  return CERTIFICATE_SWITCHES.some(
    (row) =>
      row.name.test(name) &&
      value &&
      row.value.test(value.name) &&
      (row.language ?? program.language) === program.language,
  );
}

function findCalls(path: RegExp, program: Program): Code[] {
  return program.all('call').filter((call) => path.test(program.qualified(call.parts[0])));
}

/** The `candidates` of the head that stand near a `safe` call which the change took away. */
function findReplacing(safe: RegExp, program: Program, versions: Versions, candidates: Code[]): Code[] {
  const before = findCalls(safe, versions.base);
  if (before.length <= findCalls(safe, program).length) return [];
  return candidates.filter((code) => before.some((old) => versions.isNear(old, code)));
}

function withAlgorithm(call: Code, program: Program): string {
  const [first] = getArguments(call).map((value) => program.resolveValue(value));
  return `${program.qualified(call.parts[0])}(${first?.kind === 'string' ? first.name : ''})`;
}

/** The whole of `a().b(c).d()`, given `a()`. */
function findChain(code: Code): Code {
  const { parent } = code;
  return parent?.parts[0] === code && (parent.kind === 'member' || parent.kind === 'call')
    ? findChain(parent)
    : code;
}

/** The names that say what a value is for: what it is stored as, and the function that makes it. */
function describePurpose(code: Code): string {
  const holder = enclosing(code, 'declare', 'pair', 'assign', 'function');
  const maker = /^_?(?:gen|make|create|new|random|hash)/i.test(findOwner(code)) ? findOwner(code) : '';
  return `${holder?.kind === 'assign' ? toDottedPath(holder.parts[0]) : holder?.kind === 'function' ? '' : holder?.name} ${maker}`;
}
