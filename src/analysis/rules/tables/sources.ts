import { endingIn, matchAny } from './patterns.js';

/** How surely an outsider controls a value. */
export const EXPOSURE = {
  /** It is not a constant, and the file does not say where it comes from. */
  unknown: 0,
  /** It comes from another module, the page or the command line. */
  caller: 1,
  remote: 2,
} as const;
export type Exposure = (typeof EXPOSURE)[keyof typeof EXPOSURE];

export interface Source {
  /** A member that is read, or a call if it ends in `()`. */
  path: RegExp;
  exposure: Exposure;
}

export const SOURCES: Source[] = [
  {
    exposure: EXPOSURE.remote,
    path: endingIn`
      (req|request|ctx)(.request)?.(query|params|body|headers|cookies|url|originalUrl|path|pathname|hostname|files?|payload|querystring|nextUrl)
      (req|request|ctx).(get|header|param|query|json|text|formData|get_json|get_data|get_full_path|post)()
      request.(args|form|values|json|data|GET|POST|FILES|COOKIES|META|query_params|path_params|match_info|full_path|referrer)
      this.get_(query_|body_)?arguments?()
      createServer() event.(body|queryStringParameters|pathParameters)`,
  },
  {
    exposure: EXPOSURE.remote,
    path: endingIn`
      location.(hash|search|href) document.(URL|documentURI|referrer|cookie) window.name
      \$route.(query|params) router.query use(Search)?Params() get\w*(Query|UrlParam|QueryParam|QueryString)s?()`,
  },
  // The names in an archive are chosen by whoever made it.
  {
    exposure: EXPOSURE.remote,
    path: endingIn`(zip|tar)?[eE]ntry.(fileName|entryName) (zip|tar)Entry.(path|name) entry.path header.linkname namelist()`,
  },
  {
    exposure: EXPOSURE.caller,
    path: endingIn`
      (this.)?props textContent innerText (target|currentTarget).value dataset
      (val|text|attr|getAttribute|readdir|readdirSync|listdir)() (e|ev|evt|event|message|msg).data`,
  },
  { exposure: EXPOSURE.caller, path: matchAny`arguments input() (process|sys).argv` },
];

/** Names that the file does not define, and that hold the program's own settings or objects. */
export const TRUSTED = /^(?:[A-Z][A-Z\d_]*(?:\.|$)|__\w+$|process\.|os\.|(?:window|document|undefined)$)/;

/** Decorators that fill a function's parameters, or one of them, from a request. */
export const ROUTE_DECORATORS = matchAny`
  \w+.(route|get|post|put|patch|delete|websocket) Query Param Body Headers QueryParam`;

/** Members that hold a number or a truth value, whatever their object is. */
export const HARMLESS_MEMBERS = matchAny`length size count width height statusCode __name__`;

/** Calls whose result says something about their arguments, and holds none of them. */
export const HARMLESS_CALLS = endingIn`
  test includes indexOf lastIndexOf startsWith endsWith startswith endswith has some every (is|has)[A-Z_]\w*
  exists\w* len now digest hexdigest getTime toISOString uuid\w* random\w* cwd getcwd tmpdir homedir`;

/** Calls whose result is looked up by their arguments, and not made of them. */
export const LOOKUPS = endingIn`
  (find|fetch|load|read|query|select|lookup|render|count|compile)\w* get getElement\w* create(Element|ReadStream)
  objects.\w+ stat(Sync)? lstat\w* open require \$ jQuery t`;

/** Calls that join their arguments into a longer text. */
export const JOINERS = endingIn`join concat format sprintf resolve replace(All)?`;

/** Calls of the language and its library: they pass a value on, and protect only as other tables say. */
export const PLAIN_CALLS = matchAny`
  (path|url|util|querystring|qs|fs|os|re|json|base64|urllib|posixpath|pathlib|console|Object|Array|Buffer|JSON|Promise|_).\S+
  (\S+.)?(join|concat|format|sprintf|replace(All)?|split|slice|substr(ing)?|charAt|toString|(de|en)code|l?r?strip|endsWith|apply|call)
  (\S+.)?(map|filter|forEach|reduce|some|every|push|includes|indexOf|starts[wW]ith|match|test|exec)
  decodeURI\w* unescape atob String URL(SearchParams)? Error str list dict len isinstance`;

/** Methods that hand their callback the elements or the result of their receiver. */
export const ITERATORS = matchAny`map flatMap forEach each filter find some every reduce then replace`;

/** When a sink is given an object of options, these hold what it acts on. */
export const CARRIERS = matchAny`url uri host hostname baseURL sql text query path file args`;
