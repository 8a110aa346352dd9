import type { Fault } from './faults.js';

/** Something that keeps harmful data from a sink. */
export interface Safeguard {
  pattern: RegExp;
  /** What it protects against; everything, if left out. */
  faults?: Fault[];
  /**
   * `evident`: it has no purpose but safety, so its loss matters even when the sink is in another file.
   * `strong`: in front of a sink it is there for safety.
   * `weak`: it protects, though it may be there for another reason.
   * `partial`: it helps, and alone is not enough.
   * `unknown`: a call into another file, which may do anything.
   */
  strength: 'evident' | 'strong' | 'weak' | 'partial' | 'unknown';
}

const INJECTIONS: Fault[] = ['command-injection', 'sql-injection', 'code-injection', 'xss'];
const ADDRESSES: Fault[] = ['open-redirect', 'ssrf'];

/** Calls that make their result safe, by the callee's path. The first row that matches counts. */
export const SANITISERS: Safeguard[] = [
  { pattern: /unescape|decode\w*escape|unsafe|unquote|mark_safe/i, faults: [], strength: 'weak' },
  {
    pattern: /(?:escape|quote)[_-]?(?:string)?[_-]?reg|\b(?:re|RegExp)\.escape$/i,
    faults: ['redos'],
    strength: 'strong',
  },
  {
    pattern:
      /(?:esc|escape|encode|saniti[sz]e|strip|clean|safe|filter)[_-]?(?:html|tags|attr|xml|entities|script)\w*$|html[_.-]?(?:escape|encode|entities|specialchars)|purify|xss|bleach\.|\bhe\.encode$|\.text\(\)\.html$/i,
    faults: ['xss'],
    strength: 'evident',
  },
  {
    pattern: /(?:shell|shlex|pipes)[_.-]?(?:quote|escape|join)|(?:escape|quote)_?(?:shell|arg)/i,
    faults: ['command-injection'],
    strength: 'evident',
  },
  {
    pattern: /(?:secure|safe|saniti[sz]e)[_-]?(?:file_?name|join|path)$|resolve-path$/i,
    faults: ['path-traversal'],
    strength: 'evident',
  },
  {
    pattern: /saniti[sz]\w*$|(?:^|\.)_?escape(?:Id|Identifier|Literal|Expression)?$|safe_?ur[li]$/i,
    strength: 'evident',
  },
  { pattern: /(?:escap|quot)[\w-]*$|(?:^|\.)esc$|(?:safe|secure)[\w-]*$/i, strength: 'strong' },
  { pattern: /(?:^|\.)(?:encodeURIComponent|urlencode|quote_plus)$/, strength: 'strong' },
  { pattern: /(?:^|\.)encode(?:UR[IL]|Url)?$|^encodeurl$/, faults: ['xss'], strength: 'strong' },
  {
    pattern: /^(?:JSON\.stringify|json\.dumps|repr|serialize-javascript)$/,
    faults: ['code-injection', 'command-injection'],
    strength: 'strong',
  },
  { pattern: /^(?:JSON\.stringify|json\.dumps|flask\.jsonify)$/, faults: ['xss'], strength: 'weak' },
  { pattern: /(?:^|\.)basename$/, faults: ['path-traversal'], strength: 'strong' },
  { pattern: /(?:^|\.)(?:url_for|reverse_lazy|urls\.reverse)$/, faults: ADDRESSES, strength: 'weak' },
  {
    pattern:
      /^(?:(?:Number\.)?parse(?:Int|Float)|Number|Boolean|BigInt|int|float|bool|Math\.\w+)$|\.toFixed$|(?:UUID|ObjectId)$/,
    strength: 'weak',
  },
  { pattern: /(?:clean|valid|slugify)\w*$/i, strength: 'weak' },
  // `['__proto__']` passes a comparison with the text, and is that text once it is used as a key.
  { pattern: /^String$/, faults: ['prototype-pollution'], strength: 'partial' },
  {
    pattern: /(?:^|\.)(?:normalize|normpath|realpath(?:Sync)?)$/,
    faults: ['path-traversal'],
    strength: 'partial',
  },
];

/** What a `replace` takes out, by the text of its pattern. Each match is a safeguard of its own. */
export const REPLACED: Safeguard[] = [
  { pattern: /^\^?\[\^|\\W/g, strength: 'strong' },
  { pattern: /\[[^\]]*(?:\*[^\]]*[+?]|[+?][^\]]*\*)/g, faults: ['redos'], strength: 'strong' },
  { pattern: /(?<!\(\?)</g, faults: ['xss'], strength: 'strong' },
  {
    pattern: /\\?\.\\\.|^\.\.|\\\.\{2|\\\.\+(?=\[?\\[/\\])/g,
    faults: ['path-traversal'],
    strength: 'strong',
  },
  { pattern: /^\^[([?:]*\\[/\\]/g, faults: ['open-redirect', 'path-traversal'], strength: 'weak' },
  { pattern: /['"`]|\\\\|^\\$/g, faults: INJECTIONS, strength: 'partial' },
  { pattern: /[;&]|\\[$|]|\$(?=.*\])/g, faults: ['command-injection'], strength: 'weak' },
  { pattern: /\\[nr]|\\u202[89]/g, faults: ['code-injection'], strength: 'partial' },
];

/** Values that a condition looks for, by the text of a string or a regular expression. Each match counts. */
export const REFUSED: Safeguard[] = [
  { pattern: /__proto__/g, faults: ['prototype-pollution'], strength: 'evident' },
  {
    pattern: /(?<![\w ])(?:constructor|prototype)(?![\w ])/g,
    faults: ['prototype-pollution', 'code-injection'],
    strength: 'strong',
  },
  {
    pattern: /(?<![\w ])(?:eval|require|process|Function)(?![\w ])/g,
    faults: ['code-injection'],
    strength: 'strong',
  },
  // With code after its colon, as in `javascript:void(0)`, it is an address that the file uses itself.
  {
    pattern: /(?<![\w/-])(?:javascript(?=\\?:(?! ?[\w;])|\|)|vbscript)/g,
    faults: ['xss', 'open-redirect'],
    strength: 'evident',
  },
  { pattern: /(?<![\w/-])data(?=:$|[|)])/g, faults: ['xss', 'open-redirect'], strength: 'strong' },
  {
    pattern: /^[/\\]?\.\.[/\\]?$|(?<!\\\.)\\\.\\\.(?!\\\.)|\\\.\{(?:1,)?2,?\}|%2e/gi,
    faults: ['path-traversal'],
    strength: 'evident',
  },
  { pattern: /^\0$|\\0|%00/g, faults: ['path-traversal'], strength: 'strong' },
  { pattern: /^\/[/\\]$/g, faults: ['open-redirect'], strength: 'strong' },
  {
    pattern: /^(?:localhost|127\.0\.0\.1|169\.254\.[\d.]*|file:)$|^\^?\(?https?\??:?/g,
    faults: ['ssrf', 'xss'],
    strength: 'strong',
  },
  // A pattern that lists the characters of a whole value.
  { pattern: /^\^(?:(?:\[[^^\]][^\]]*\]|\\[wd])(?:[*+]|\{[\d,]+\})?)+\$$/g, strength: 'strong' },
  {
    pattern: /\[[^\]]*(?:;[^\]]*[&|`$]|[&|`$][^\]]*;)[^\]]*\]/g,
    faults: ['command-injection'],
    strength: 'evident',
  },
  {
    pattern: /^(?:[;|&`]|&&|\$\(|\^?--?|--(?:upload-pack|receive-pack|exec)=?)$/g,
    faults: ['command-injection'],
    strength: 'strong',
  },
];

/** Calls and members that a condition judges a value by. The first row that matches counts. */
export const CHECKS: Safeguard[] = [
  {
    pattern:
      /(?:is_?)?path[_-]?(?:is[_-]?)?(?:inside|within)|is_?(?:sub|inside|within|child)_?(?:path|dir|root)|traversal|is_relative_to$|commonp(?:ath|refix)$/i,
    faults: ['path-traversal'],
    strength: 'evident',
  },
  {
    pattern: /pollut|is_?proto(?!col|typeOf)|^Object\.prototype$/i,
    faults: ['prototype-pollution'],
    strength: 'evident',
  },
  { pattern: /isPlainObj(?:ect)?$/, faults: ['prototype-pollution'], strength: 'partial' },
  { pattern: /^(?:e|ev|evt|event|message|msg)\.origin$/, faults: ['xss'], strength: 'evident' },
  {
    pattern: /(?:is|assert|ensure|check)_?(?:un)?safe\w*$|malicious|dangerous|url_has_allowed_host/i,
    strength: 'evident',
  },
  {
    pattern:
      /(?:valid|allowed|safe|forbidden|illegal|blocked|reserved)_?(?:key|prop(?:erty)?|path|segment)s?(?:\.\w+)?$/i,
    faults: ['prototype-pollution', 'path-traversal', ...INJECTIONS],
    strength: 'strong',
  },
  {
    pattern:
      /(?:valid|allow|safe|permit|trust|forbid|illegal|(?:white|black|deny|block)_?list|inside|within)[\w-]*(?:\.\w+)?$/i,
    strength: 'strong',
  },
  { pattern: /(?:^|\.)(?:isAbsolute|isabs|relative)$/, faults: ['path-traversal'], strength: 'strong' },
  {
    pattern: /\.(?:origin|host|hostname|netloc|protocol|scheme)$/,
    faults: [...ADDRESSES, 'xss'],
    strength: 'weak',
  },
  { pattern: /(?:^|\.)has(?:Own|OwnProperty|OwnProp)(?:\.call)?$/, strength: 'weak' },
  { pattern: /\.(?:test|match|fullmatch|search|exec)$/, strength: 'weak' },
  {
    pattern:
      /\.(?:includes|indexOf|has|starts[wW]ith|is(?:digit|alnum|Integer|Finite))$|(?:^|\.)(?:isNaN|isIP\w*|isNum\w+)$/,
    strength: 'weak',
  },
  {
    pattern: /(?:^|\.)(?:decodeURI\w*|unquote|isSymbolicLink|islink|issym|normalize|realpath(?:Sync)?)$/,
    faults: ['path-traversal'],
    strength: 'partial',
  },
];

/** Safeguards that are known by their shape. */
export const SHAPES = {
  /** `x in ALLOWED`, `ALLOWED[x]` */
  membership: { strength: 'weak' },
  /** `['a', 'b'].includes(x)` */
  list: { strength: 'strong' },
  /** `path.join('/', x)` */
  rooted: { faults: ['path-traversal'], strength: 'strong' },
  /** A function that says that its response is no page. */
  plainText: { faults: ['xss'], strength: 'strong' },
  /** `x.startsWith(root)`, `x.indexOf(root) === 0` */
  prefix: { faults: ['path-traversal', ...ADDRESSES], strength: 'strong' },
  /** The same, of a path that was joined or resolved. */
  containment: { faults: ['path-traversal'], strength: 'evident' },
  /** `typeof x === 'number'` */
  number: {
    faults: ['command-injection', 'sql-injection', 'code-injection', 'data-exposure'],
    strength: 'weak',
  },
  /** `typeof x === 'string'` */
  string: { faults: ['prototype-pollution', 'data-exposure'], strength: 'partial' },
  /** `x.length > LIMIT`, `x.slice(0, LIMIT)` */
  length: { faults: ['redos'], strength: 'strong' },
  /** `Object.create(null)` */
  dictionary: { faults: ['prototype-pollution'], strength: 'strong' },
  unknown: { strength: 'unknown' },
} satisfies Record<string, Omit<Safeguard, 'pattern'>>;

/** Calls that make a path out of parts. */
export const PATH_BUILDERS =
  /(?:^|\.)(?:path\.(?:join|resolve|normalize|abspath|normpath)|realpath(?:Sync)?)$/;

/** What a replacement puts in when it escapes: an entity, a doubled quote, or a backslash. */
export const ESCAPED = /^(?:&(?:lt|gt|quot|apos|#x?[\da-f]+);|''|""|'\\''|\\(?:['"`\\]|u003c|\$[&1]))$/i;

/** Calls that throw when their argument is unfit, and so guard what follows without a condition. */
export const ASSERTIONS = /^_?(?:assert|validate|verify|ensure|check)/i;

/** Where a value needs no escape, as `taker:place`: set as text, in a list of arguments, or as a path's root. */
export const PLAIN_DATA =
  /^(?:textContent|innerText|createTextNode|URLSearchParams):|^(?:query|execute|execFile\w*|spawn\w*|run|check_\w+|Popen):array$|:root$/;
