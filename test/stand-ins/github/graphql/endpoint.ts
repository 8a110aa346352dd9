import {
  buildClientSchema,
  defaultFieldResolver,
  execute,
  getOperationAST,
  GraphQLError,
  parse,
  validate,
  type DocumentNode,
  type ExecutionResult,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  type IntrospectionQuery,
} from 'graphql';
import { z } from 'zod';
import { ApiError } from '../api-error.js';
import type { Backend } from '../backend.js';
import type { Actor } from '../credentials.js';
import { describeRequest, readBody, type LoggedRequest } from '../traffic.js';
import { estimateCost } from './cost.js';
import { rootFields } from './root.js';
import { TypedError } from './typed-error.js';

const MAX_NODES = 500_000;
/** Errors that a correct query can meet. Any other is a violation. */
const CIRCUMSTANTIAL = new Set(['NOT_FOUND', 'FORBIDDEN', 'RATE_LIMITED']);

const requestBody = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).nullish(),
  operationName: z.string().nullish(),
});

let publishedSchema: Promise<GraphQLSchema> | undefined;
/** Polls send the same text again and again. */
const validQueries = new Set<string>();

/** Runs queries against GitHub's published schema. As on GitHub, errors come with status 200. */
export class GraphqlEndpoint {
  constructor(private readonly backend: Backend) {}

  async serve(request: Request): Promise<Response> {
    const { credentials, quota, traffic } = this.backend;
    const actor = credentials.findActor(request);
    const logged = describeRequest(request, 'graphql');
    logged.body = await readBody(request);
    logged.installationId = actor?.installationId;
    return traffic.pass(
      logged,
      async () => {
        if (!actor) throw new ApiError(401, 'Bad credentials');
        const { data, errors } = await this.run(actor, logged);
        return Response.json({ data, errors: errors?.map((error) => this.report(logged, error)) });
      },
      () => actor && quota.headers(actor, 'graphql'),
    );
  }

  private async run(actor: Actor, logged: LoggedRequest): Promise<ExecutionResult> {
    const { data: body } = requestBody.safeParse(logged.body);
    if (!body) return refusal('INVALID', 'A query attribute must be specified and must be a string.');
    const document = parseQuery(body.query);
    if (document instanceof GraphQLError) return { errors: [document] };
    const schema = await (publishedSchema ??= loadSchema());
    const errors = validQueries.has(body.query) ? [] : validate(schema, document);
    if (errors.length > 0) return { errors };
    validQueries.add(body.query);
    const { variables, operationName } = body;
    const operation = getOperationAST(document, operationName);
    if (!operation) return refusal('INVALID', 'An operation name is required.');

    const cost = estimateCost(document, operation, variables ?? {});
    if (cost.nodes > MAX_NODES) {
      return refusal(
        'MAX_NODE_LIMIT_EXCEEDED',
        `This query requests up to ${cost.nodes} nodes; the limit is ${MAX_NODES}.`,
      );
    }
    if (!this.backend.quota.spend(actor, 'graphql', cost.points))
      return refusal('RATE_LIMITED', 'API rate limit exceeded');
    logged.cost = cost.points;
    const rootValue = rootFields(this.backend, actor, cost);
    return execute({ schema, document, operationName, variableValues: variables, rootValue, fieldResolver });
  }

  private report(logged: LoggedRequest, error: GraphQLError): object {
    const type = error.originalError instanceof TypedError ? error.originalError.type : undefined;
    if (!type || !CIRCUMSTANTIAL.has(type)) this.backend.traffic.violation(logged, error.message);
    return { type, ...error.toJSON() };
  }
}

/** The schema is 6 MB of JSON, which most tests never need. */
async function loadSchema(): Promise<GraphQLSchema> {
  const { schema } = await import('@octokit/graphql-schema');
  return buildClientSchema(schema.json as IntrospectionQuery, { assumeValid: true });
}

function parseQuery(query: string): DocumentNode | GraphQLError {
  try {
    return parse(query);
  } catch (error) {
    if (error instanceof GraphQLError) return error;
    throw error;
  }
}

/** Left to itself, graphql would answer null for a field that is real but not served here. */
const fieldResolver: GraphQLFieldResolver<object, unknown> = (source, args, context, info) => {
  if (info.fieldName in source) return defaultFieldResolver(source, args, context, info);
  throw new Error(`The stand-in does not serve ${info.parentType.name}.${info.fieldName}.`);
};

function refusal(type: string, message: string): ExecutionResult {
  return { errors: [new GraphQLError(message, { originalError: new TypedError(type, message) })] };
}
