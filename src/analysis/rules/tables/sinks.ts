import type { Language } from '../code/program.js';
import type { Fault } from './faults.js';
import { endingIn, matchAny } from './patterns.js';

/** A row has one of `call`, `assign`, `pair` and `text`. */
export interface Sink {
  /** The path of a callee, of an assignment's target, the key of a pair, or the literal parts of a template. */
  call?: RegExp;
  assign?: RegExp;
  pair?: RegExp;
  text?: RegExp;
  /**
   * Which new flows are worth a report: from any caller, from a caller when joined into a longer text, only
   * from a remote party, or none. A protection that is lost is reported for all of them.
   */
  from: 'caller' | 'joined' | 'remote' | 'none';
  language?: Language;
  /** Which argument of a call is dangerous; by default the first. */
  argument?: number | 'all';
  /** Its harmless twins, where they are not those of `SAFE_TWINS`. */
  twins?: RegExp;
  /** The code must also match this. */
  when?: RegExp;
}

const SHELL_OPTION =
  /\bshell['"]?\s*[:=]\s*(?!false|False)\S|['"](?:\/bin\/)?(?:ba|z)?sh['"]\s*,\s*\[?\s*['"]-c['"]/;
const COMMAND_LINE = /^[^(]*\(\s*['"`](?!select|insert|update|delete|create|drop|alter)[a-z./][\w./-]* /;
const SQL =
  /^\s*(?:SELECT\b.*\bFROM|INSERT INTO|UPDATE\b.*\bSET|DELETE FROM|(?:DROP|CREATE|ALTER) TABLE|WHERE|ORDER BY)\b/s;
const MARKUP = /<\/[a-z]|<[a-z][a-z\d]*\s+[\w-]+=|<(?:p|b|i|br|div|span|li|td|h\d|pre|code|title)>/;

export const SINKS: Record<Fault, Sink[]> = {
  'command-injection': [
    {
      call: matchAny`
        (\S*(child_?[pP]rocess|cp|shell|[pP]roc|child|ssh|conn)[\w-]*.)?exec(Async|P|Promise)? (\S+.)?execSync
        execa.(command|shell|execaCommand)(Sync)?`,
      language: 'javascript',
      from: 'caller',
    },
    {
      call: endingIn`(spawn|execFile|execa)(Sync)? subprocess.\w+`,
      when: SHELL_OPTION,
      argument: 'all',
      from: 'caller',
    },
    {
      call: endingIn`os.(system|popen) subprocess.get(status)?output create_subprocess_shell exec_command`,
      from: 'caller',
    },
    { call: endingIn`(exec|run)(Async|Command|Cmd|Shell)? shell`, when: COMMAND_LINE, from: 'joined' },
    { call: endingIn`(spawn|execFile)(Sync)?`, when: /^[^(]*\(\s*[^'"\s]/, from: 'remote' },
    { call: endingIn`(spawn|execFile)(Sync)?`, argument: 'all', from: 'none' },
    { text: /^(?:sudo|git|npm|curl|wget|ssh|ping|tar|unzip|rm|cp|mv|kill|docker|ffmpeg) /, from: 'none' },
  ],
  'sql-injection': [
    {
      call: endingIn`
        \w*([dD]b|[dD]atabase|[cC]onn(ection)?|[cC]ur(sor)?|[pP]ool|[cC]lient|sql\w*|pg|knex|sequelize|session|engine|tr?x|manager)(())?.(query|execute\w*|raw)
        (db|database).(all|get|run|each|exec|prepare) objects.raw (where|having|join|orderBy|groupBy)Raw
        \$\w+RawUnsafe read_sql(_query)? RawSQL [sS]equelize.literal`,
      from: 'joined',
    },
    { text: SQL, from: 'remote' },
    { pair: matchAny`\$where`, from: 'remote' },
  ],
  'code-injection': [
    { call: matchAny`((window|global|globalThis).)?Function`, argument: 'all', from: 'caller' },
    {
      call: matchAny`((window|global|globalThis).)?eval vm.(runIn\w+|Script|compileFunction) \S*(globalEval|unserialize)`,
      from: 'caller',
    },
    { call: matchAny`exec`, language: 'python', from: 'caller' },
    {
      call: endingIn`
        (c?[pP]ickle|marshal|dill).loads? yaml.unsafe_load render_template_string jinja2.Template
        (ejs|pug|jade|[hH]andlebars).(render|compile)`,
      from: 'remote',
    },
    { call: matchAny`yaml.load(_all)?`, when: /^(?![^]*SafeLoader)/, language: 'python', from: 'remote' },
    { call: matchAny`require import __import__ importlib.import_module`, from: 'remote' },
    { text: /^\s*(?:return |(?:var|let|const) \w+ ?=|function\b[^(]*\(|module\.exports ?=)/, from: 'none' },
  ],
  'path-traversal': [
    {
      call: endingIn`
        (read|write|append)File(Sync|Async)? create(Read|Write)Stream (readdir|unlink|rmdir)(Sync)? (mkdirp|rimraf)(.sync)? outputFile(Sync)?
        [\w/-]*fs[\w/-]*(.promises)?.(l?stat|exists|access|open|rm|remove|mkdirs?|rename|copy(File)?|(sym)?link)(Sync|Async)?
        send[fF]ile res.download send_file FileResponse os.(remove|listdir|makedirs) shutil.\w+`,
      when: /^(?![^]*\broot\s*:)/,
      from: 'remote',
    },
    { call: matchAny`send`, argument: 1, when: /^\w+\(\s*req(?![^]*\broot\b)/, from: 'remote' },
    { call: matchAny`((io|codecs|aiofiles).)?open`, language: 'python', from: 'remote' },
  ],
  xss: [
    { assign: endingIn`innerHTML outerHTML srcdoc`, from: 'caller' },
    { pair: matchAny`__html innerHTML`, from: 'caller' },
    { call: endingIn`insertAdjacentHTML`, argument: 1, from: 'caller' },
    {
      call: endingIn`html document.write(ln)? createContextualFragment bypassSecurityTrust\w+ trustAsHtml`,
      language: 'javascript',
      from: 'caller',
    },
    { call: endingIn`mark_safe Markup`, from: 'joined' },
    {
      call: matchAny`\$ jQuery jquery angular.element
        (\$|jQuery|jquery|this.\$)\S*.(append|prepend|before|after|replaceWith|wrap(All|Inner)?|parseHTML)`,
      from: 'joined',
    },
    {
      call: endingIn`(res|resp|response|reply)(.\w+())*.(send|end|write) HttpResponse HTMLResponse make_response`,
      from: 'joined',
    },
    { assign: matchAny`ctx(.response)?.body`, from: 'none' },
    {
      text: MARKUP,
      twins: matchAny`text textContent innerText createTextNode attr setAttribute`,
      from: 'remote',
    },
    { pair: matchAny`html`, twins: matchAny`text`, from: 'none' },
    {
      call: endingIn`append prepend before after replaceWith`,
      twins: matchAny`text`,
      language: 'javascript',
      from: 'none',
    },
    {
      call: endingIn`setAttribute attr prop`,
      when: /\(\s*['"](?:href|src|action)['"]\s*,/,
      argument: 1,
      from: 'none',
    },
    { pair: matchAny`href src`, from: 'none' },
    { assign: endingIn`(?<!location.)href src`, from: 'none' },
  ],
  'open-redirect': [
    { call: endingIn`redirect`, argument: 'all', language: 'javascript', from: 'remote' },
    { call: endingIn`redirect HttpResponseRedirect RedirectResponse`, language: 'python', from: 'remote' },
    { call: endingIn`location.(assign|replace) window.open (res|response).location`, from: 'remote' },
    { call: endingIn`setHeader header set`, when: /\(\s*['"]location['"]/i, argument: 1, from: 'remote' },
    { assign: endingIn`location.href (window|document).location`, from: 'remote' },
    { pair: matchAny`Location`, from: 'remote' },
  ],
  ssrf: [
    {
      call: matchAny`
        (node-)?fetch \S*urlopen \S*[pP]age.(goto|navigate)
        (axios|got|request|needle|superagent|undici|https?|requests|httpx)(.(get|post|put|patch|delete|head|request))?`,
      from: 'remote',
    },
  ],
  // Any `object[key] = value`. How deep it writes decides whose keys matter.
  'prototype-pollution': [{ assign: /\[\]$/, language: 'javascript', from: 'caller' }],
  'data-exposure': [{ call: matchAny`(buffer.|safe-buffer.)?Buffer`, from: 'remote' }],
  redos: [{ call: matchAny`RegExp re.(compile|match|fullmatch|search|findall|sub)`, from: 'remote' }],
};

/** Types of response that a browser does not run. */
export const INERT_TYPES = /^(?:text\/plain|application\/json)\b/;

/** A caller who passes a value under such a name means it to be what the sink takes. */
export const MEANT_FOR: Partial<Record<Fault, RegExp>> = {
  'command-injection': /cmd|command|script/i,
  'sql-injection': /sql|query|statement|clause|table|column|schema/i,
  'code-injection': /code|source|script/i,
  xss: /html|markup|svg|template|selector/i,
};

/** Calls and properties that do a sink's job harmlessly. A change from one of these is always suspect. */
export const SAFE_TWINS: Partial<Record<Fault, RegExp>> = {
  'command-injection': matchAny`(execFile|spawn|execa)(Sync)? run call check_call check_output Popen`,
  'code-injection': matchAny`parse runInNewContext literal_eval safe_load safeLoad loads`,
  xss: matchAny`text textContent innerText createTextNode createHTMLDocument parseFromString find querySelector(All)? attr setAttribute json`,
  'data-exposure': matchAny`from alloc`,
  'prototype-pollution': matchAny`set`,
};
