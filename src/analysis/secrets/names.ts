/** Under a `sure` name any literal is a credential. Under a `likely` one, only a literal that looks like one. */
export type Certainty = 'sure' | 'likely';

// The words start from those of gitleaks' `generic-api-key` rule (MIT, github.com/gitleaks/gitleaks).
export const CREDENTIAL_STEM =
  /pass|pw|psw|secret|token|key|auth|cred|salt|pepper|pin|psk|login|sign_?in|connect|bind|cookie|identified|mnemonic|community|kennwort|senha|contrase|hmac|crypt|cipher|sign|pdo|mysqli|sequelize/i;

const KEY_USES =
  'api|access|secret|priv(?:ate)?|auth|sign(?:ing)?|(?:en|de)cryption|crypto|account|master|licen[cs]e|app|client|shared|hmac|jwt|aes|admin|service|subscription|webhook|deploy|consumer';
const SURE = new RegExp(
  `(?:${[
    'pass_?(?:w(?:or)?d|wort|phrase|code|key)s?|pwd|pswd?|secrets?|kennwort|contrasena|key_base|masterauth',
    '(?:^|_)(?:pw|pass|pin|pin_code|psk|salt|pepper|token|creds|credentials?|senha|mnemonic|authorization|identified)',
    '(?:db|require|store|key|ssh|admin|root|user|smtp|ftp|pg|sql|mail|bind|auth|wifi|my)(?:pass|pw)',
    '(?:api|auth|access)token|^b?crypt(?:_hash(?:pw|_sync)?)?',
    `(?:^|_)(?:${KEY_USES})_?keys?`,
  ].join('|')})$`,
);
const LIKELY =
  /passw|secret|^cookie$|(?:^|_)(?:pass|pwd?|tokens?|keys?$|auth|cred|salts?|community|login$|hmac|crypt|encrypt|decrypt|cipher(?:iv)?|sign$)(?:_|$)/;
/** Endings that tell which copy of a credential is meant. */
const VARIANT =
  /(?:_(?:value|val|str|string|text|plain|plaintext|raw|bytes|b|base|hex|hash|hashed|enc|encoded|default|fallback|prod|production|dev|staging|test|local|live|old|new|current|confirm|confirmation|again|admin|root|db|equals|is|to)){1,3}$/;
/** Endings that tell something about a credential. */
const DESCRIPTION =
  /_(?:file|path|dir|ur[il]|endpoint|name|id|ref|arn|type|field|label|length|len|size|count|regexp?|re|pattern|policy|header|prefix|param|env|var|error|message|prompt|hint|placeholder|algorithm|method|version|stdin|expiry|ttl|timeout)s?$|(?:^|_)(?:public|pub|primary|foreign|cache|sort|partition|idempotency)_?key$|^(?:is|has|use|show|allow|automount)_/;
/** In `emailsThatPass` and `shouldPassValidation` it is a verb. */
const PASS_AS_VERB =
  /(?<=(?:^|_)(?:that|which|should|must|will|can|not|does|did|to)_)pass(?=_|$)(?!_(?:word|phrase|code|key))/g;
/** Calls and tuples that take a user or a message, and then a password. */
const SIGN_IN =
  /(?:^|_)(?:auth|authenticate|login|log_in|sign_?in|credentials?|creds|bind_s|create_hmac|jwt_(?:sign|verify|encode|decode)|authentication(?:_token)?)(?:_as|_async|_user)?$/;
const CONNECTION = /(?:^|_)(?:p?connect|get_connection|pdo|mysqli|sequelize)$/;

export function joinWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3_$2$4')
    .toLowerCase()
    .replace(/[^a-z]+/g, '_')
    .replace(/^_|_$/g, '');
}

export function rateName(name: string): Certainty | undefined {
  const words = joinWords(name).replace(PASS_AS_VERB, 'succeed');
  if (DESCRIPTION.test(words)) return undefined;
  if (
    SURE.test(words) ||
    SURE.test(words.replace(VARIANT, '')) ||
    /[A-Z]_AUTH$|^(?:PASSWORD|PASS|PWD|SECRET)_[A-Z\d]+$/.test(name)
  )
    return 'sure';
  return LIKELY.test(words) ? 'likely' : undefined;
}

/** The first argument that can be a password, for a call that signs in. */
export function findPasswordPosition(name: string): number | undefined {
  const words = joinWords(name);
  if (SIGN_IN.test(words)) return 1;
  return CONNECTION.test(words) ? 2 : undefined;
}
