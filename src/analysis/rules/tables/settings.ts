import { endingIn, matchAny } from './patterns.js';

/** Options and variables that switch certificate checks off, and the value that does it. */
export const CERTIFICATE_SWITCHES: { name: RegExp; value: RegExp; language?: 'python' }[] = [
  {
    name: matchAny`rejectUnauthorized strictSSL check_hostname verify_ssl ssl_verify verify_certs`,
    value: matchAny`false False 0`,
  },
  { name: matchAny`verify`, value: matchAny`False`, language: 'python' },
  { name: matchAny`NODE_TLS_REJECT_UNAUTHORIZED PYTHONHTTPSVERIFY`, value: matchAny`0` },
  { name: matchAny`verify_mode cert_reqs`, value: matchAny`CERT_NONE` },
  { name: matchAny`_create_default_https_context`, value: matchAny`_create_unverified_context` },
];

export const UNVERIFIED_CALLS = endingIn`_create_unverified_context`;

export const WEAK_RANDOM = matchAny`Math.random \S*pseudoRandomBytes random.(random|randint|randrange|choices?|sample|getrandbits)`;
export const STRONG_RANDOM = endingIn`randomBytes getRandomValues randomUUID randomInt urandom SystemRandom secrets.\w+`;

/** A call with the algorithm that it is given, if any: `createHash(md5)`. */
export const WEAK_HASH = /(?:^|\.)(?:md5|sha1)\(|(?:createHash|hashlib\.new)\((?:md[45]|sha-?1)\)/i;
export const WEAK_CIPHER =
  /create(?:Cipher\(|Cipheriv\((?:des|rc[24]|bf|.*ecb))|\b(?:DES|ARC4|Blowfish)\.new\(/i;

/** Words in the name of a value that must not be guessed, and of one that must not be recovered. */
export const SECRET_NAME =
  /secret|passw(?:or)?d|nonce|salt|csrf|otp(?![a-z])|session_?id|api_?key|token(?!s|i[sz])/i;
export const PASSWORD_NAME = /passw(?:or)?d|passphrase|secret/i;

/** Calls, middleware and decorators that decide who may go on. */
export const AUTHORIZATION = new RegExp(
  matchAny`
    auth authori[sz]e[ds]? authenticate[ds]? protect csrf_?(protect\w*)? csurf UseGuards Roles user_passes_test
    (requires?|ensure|check|verify|assert|is|has|must_?be|with|validate)_?(is_?|user_?)?(auth(enticat\w+|ori[sz]\w+|z|n)?|admin|login|logged_?in|perm(ission)?s?|roles?|owner(ship)?|access|superuser|staff|csrf\w*|signature|jwt)
    (auth|login|admin|permissions?|roles?|jwt|token|staff_member)_?(required|middleware|guard)
    can_?(access|edit|delete|manage)`,
  'i',
);

export const ROUTE_METHODS = matchAny`get post put patch delete all use route`;

/** Options that protect, with the value that makes them do so. */
export const SAFETY_OPTIONS: { name: RegExp; safe: RegExp }[] = [
  {
    name: matchAny`saniti[sz]e\w* (auto_?)?[eE]scape(_?(html|Html|HTML|Value|Markup))? httpOnly httponly secure contextIsolation webSecurity sandbox`,
    safe: matchAny`true True`,
  },
  {
    name: matchAny`nodeIntegration\w* enableRemoteModule allow_?(Prototypes|Dangerous\w+|Unsafe\w*|HTML|Html|pickle) html noent resolve_entities`,
    safe: matchAny`false False`,
  },
];

/** Middleware and headers that protect a whole application. */
export const SAFETY_MIDDLEWARE = matchAny`helmet\S* \S*(csrf|csurf|Csrf|CSRF)\w* lusca\S* hpp express-rate-limit`;
export const SAFETY_HEADERS = /^(?:content-security-policy|x-frame-options|x-content-type-options)$/i;

export const CONSTANT_TIME =
  /timingSafeEqual|compare_digest|(?:constant_?time|secure|safe)[_-]?(?:compare|equal)|tsscmp/i;
export const TOKEN_VERIFIED = matchAny`(jwt|jsonwebtoken|jws).verify`;
export const TOKEN_UNVERIFIED = matchAny`(jwt|jsonwebtoken|jws).decode`;

/** A comment that says that its code is there against an attack. */
export const DEFENCE_COMMENT =
  /\b(?:XSS|CSRF|SSRF|[Rr]e[Dd][Oo]S|DoS|CVE-\d+|GHSA-\w+)\b|\b(?:[Xx]ss|[Cc]ross.site|(?:[Cc]ode|[Cc]ommand|[Ss]hell|SQL|sql|HTML|html|[Ss]cript|[Hh]eader) [Ii]njection|(?:[Pp]ath|[Dd]irectory) [Tt]raversal|[Pp]rototype [Pp]o(?:llution|isoning)|[Dd]enial.of.[Ss]ervice|[Oo]pen [Rr]edirect|[Zz]ip.?[Ss]lip|[Cc]atastrophic|[Mm]alicious|[Aa]ttack(?:er)?s?\b|[Vv]ulnerab|[Ee]xploit|[Ff]or security|[Ss]ecurity (?:reason|check|fix|issue|risk))/;

/** Sequences that can form again from what is left when they are cut out, as a pattern or a string has them. */
export const REASSEMBLES = /^(?!\/\^).*(?:\\\.\\\.\\\/|^\.\.\/$|<script|javascript:)/i;

/** What makes a template write a value as markup. */
export const RAW_OUTPUT = /\bv-html=|\bng-bind-html=|\[innerHTML\]=|\{\{\{ ?\w|\| ?safe ?\}\}/;

/** The entities that a table for escaping HTML cannot do without. */
export const ENTITIES = /^&(?:lt|quot|apos|#0?39|#x27);$/;
