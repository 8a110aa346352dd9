import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';

// GitHub takes these with their slashes encoded or not.
const SPANS_SEGMENTS = new Set(['path', 'ref', 'branch', 'basehead']);
const DATE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;
// Ajv compiles, and keeps, each schema object that it has not seen.
const NO_BODY = { type: 'object', maxProperties: 0 };

interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
}

export interface Operation {
  id: string;
  method: string;
  path: string;
  params: Schema;
  query: Schema;
  body?: Schema;
}

export interface Match {
  operation: Operation;
  params: Record<string, string>;
}

/** The part of GitHub's OpenAPI description that scripts/extract-github-api.js keeps. */
export class ApiDescription {
  private readonly routes: { operation: Operation; pattern: RegExp }[];
  private readonly forText = createValidator(true);
  private readonly forJson = createValidator(false);

  constructor() {
    const text = readFileSync(new URL('../operations.generated.json', import.meta.url), 'utf8');
    const { operations } = JSON.parse(text, forbidUnknownKeys) as { operations: Operation[] };
    this.routes = operations.map((operation) => ({ operation, pattern: pathPattern(operation) }));
  }

  match(method: string, path: string): Match | undefined {
    const route = this.routes.find(
      ({ operation, pattern }) => operation.method === method && pattern.test(path),
    );
    if (!route) return undefined;
    const groups = Object.entries<string | undefined>(route.pattern.exec(path)?.groups ?? {});
    const params = Object.fromEntries(groups.map(([name, value = '']) => [name, decodeURIComponent(value)]));
    return { operation: route.operation, params };
  }

  problems({ operation, params }: Match, query: object, body: unknown): string[] {
    return [
      // Validation turns text into numbers in place, hence the copies.
      ...check(this.forText, 'path', operation.params, { ...params }),
      ...check(this.forText, 'query', operation.query, { ...query }),
      ...check(this.forJson, 'body', operation.body ?? NO_BODY, body ?? {}),
    ];
  }
}

function createValidator(coerceTypes: boolean): Ajv {
  const formats = { 'date-time': DATE_TIME, int64: true } as const;
  return new Ajv({
    strict: false,
    validateSchema: false,
    meta: false,
    allErrors: true,
    coerceTypes,
    formats,
  });
}

/** GitHub ignores most keys that it does not know, which would hide a misspelt one. */
function forbidUnknownKeys(_key: string, value: Schema | null): unknown {
  return value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value;
}

function pathPattern({ path, params }: Operation): RegExp {
  const source = path.replaceAll(/\/\{(\w+)\}/g, (_match, name: string) => {
    if (name === 'path') return '(?:/(?<path>.*))?';
    if (SPANS_SEGMENTS.has(name)) return `/(?<${name}>.+)`;
    return `/(?<${name}>${params.properties?.[name]?.type === 'integer' ? '\\d+' : '[^/]+'})`;
  });
  return new RegExp(`^${source}$`);
}

function check(ajv: Ajv, place: string, schema: object, value: unknown): string[] {
  if (ajv.validate(schema, value)) return [];
  return (ajv.errors ?? []).map(
    ({ instancePath, message, params }) => `${place}${instancePath} ${message} ${JSON.stringify(params)}`,
  );
}
