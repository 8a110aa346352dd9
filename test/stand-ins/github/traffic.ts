import { STATUS_CODES } from 'node:http';
import { ApiError } from './api-error.js';

export interface LoggedRequest {
  method: string;
  /** For REST, below the API root. Never holds the query. */
  path: string;
  query: Record<string, string>;
  /** The OpenAPI operation, or else 'graphql', 'git' or 'unknown'. */
  operationId: string;
  /** 0 until it is answered. */
  status: number;
  body: unknown;
  installationId?: number;
  /** Milliseconds since the epoch, on arrival. */
  time: number;
  /** The points that a GraphQL request cost. */
  cost?: number;
}

export interface Fault {
  status: number;
  /** The request takes effect, and the answer is still the error. */
  afterApplying?: boolean;
  /** The answer is the error, and the request takes effect this much later. */
  lateMs?: number;
  headers?: Record<string, string>;
  message?: string;
}

export interface PlannedFault extends Fault {
  /** An operation id, or a pattern for one. */
  operation: string | RegExp;
  times?: number;
}

export type Intercept = (request: LoggedRequest) => Fault | undefined | Promise<Fault | undefined>;

/** The log of requests, and the faults that stand between a request and its answer. */
export class Traffic {
  readonly requests: LoggedRequest[] = [];
  readonly violations: string[] = [];
  intercept?: Intercept;
  private readonly planned: (PlannedFault & { times: number })[] = [];

  plan(fault: PlannedFault): void {
    this.planned.push({ ...fault, times: fault.times ?? 1 });
  }

  clearFaults(): void {
    this.planned.length = 0;
  }

  violation(request: LoggedRequest, problem: string): void {
    this.violations.push(`${request.method} ${request.path}: ${problem}`);
  }

  /** Logs `request` and answers it with `respond`, or with a fault. `headers` are added to either. */
  async pass(
    request: LoggedRequest,
    respond: () => Promise<Response>,
    headers?: () => Record<string, string> | undefined,
  ): Promise<Response> {
    this.requests.push(request);
    const fault = this.takePlanned(request.operationId) ?? (await this.intercept?.(request));
    const attempt = (): Promise<Response> =>
      respond().catch((error: unknown) => this.explain(request, error));
    if (fault?.afterApplying) await attempt();
    if (fault?.lateMs) setTimeout(() => void attempt(), fault.lateMs);
    const response = fault ? faultResponse(fault) : await attempt();
    for (const [name, value] of Object.entries(headers?.() ?? {})) {
      if (!response.headers.has(name)) response.headers.set(name, value);
    }
    request.status = response.status;
    return response;
  }

  private takePlanned(operationId: string): Fault | undefined {
    const fault = this.planned.find(
      ({ operation, times }) =>
        times > 0 &&
        (typeof operation === 'string' ? operation === operationId : operationId.search(operation) >= 0),
    );
    if (fault) fault.times--;
    return fault;
  }

  private explain(request: LoggedRequest, error: unknown): Response {
    if (error instanceof ApiError) return error.toResponse();
    this.violation(request, `the stand-in itself failed: ${String(error)}`);
    return faultResponse({ status: 500 });
  }
}

export function describeRequest(request: Request, operationId: string): LoggedRequest {
  const url = new URL(request.url);
  return {
    method: request.method,
    path: url.pathname.replace(/^\/api\/v3(?=\/)/, ''),
    query: Object.fromEntries(url.searchParams),
    operationId,
    status: 0,
    body: undefined,
    time: Date.now(),
  };
}

/** Text that is not JSON is kept as a string, which no operation accepts. */
export async function readBody(request: Request): Promise<unknown> {
  const text = await request.text();
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    return text;
  }
}

function faultResponse({ status, message, headers }: Fault): Response {
  return new ApiError(status, message ?? STATUS_CODES[status] ?? 'Error', { headers }).toResponse();
}
