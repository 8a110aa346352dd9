import {
  type Context,
  ROOT_CONTEXT,
  SpanStatusCode,
  trace,
  TraceFlags,
  type Tracer as Api,
} from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { describeCause } from '../../analysis/secrets/masked-errors.js';
import type { Network } from '../../config/network.js';
import { isCall, type TraceEvent } from '../../domain/trace.js';
import { VERSION } from '../../version.js';
import type { TracingSettings } from '../settings.js';
import { createCollectorAgent } from './collector-agent.js';
import type { SpanFields, Tracer } from './tracer.js';

export class OtlpTracer implements Tracer {
  private readonly provider: BasicTracerProvider;
  private readonly api: Api;

  constructor({ endpoint, headers }: TracingSettings, network: Network | undefined) {
    const agent = createCollectorAgent(network, endpoint);
    const exporter = new OTLPTraceExporter({
      url: endpoint,
      headers,
      httpAgentOptions: agent && (() => agent),
    });
    this.provider = new BasicTracerProvider({
      resource: resourceFromAttributes({ 'service.name': 'diffjury', 'service.version': VERSION }),
      spanProcessors: [new BatchSpanProcessor(exporter)],
    });
    this.api = this.provider.getTracer('diffjury', VERSION);
  }

  async span(
    name: string,
    parent: string | undefined,
    attributes: SpanFields,
    work: (traceparent: string) => Promise<void>,
  ): Promise<void> {
    const span = this.api.startSpan(name, { attributes }, parseTraceparent(parent));
    const { traceId, spanId } = span.spanContext();
    try {
      await work(`00-${traceId}-${spanId}-01`);
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR, message: describeCause(error) });
      throw error;
    } finally {
      span.end();
    }
  }

  record(parent: string | undefined, events: readonly TraceEvent[]): void {
    for (const { kind, name, startedAt, ms, outcome, tokens } of events.filter(isCall)) {
      const attributes = {
        'gen_ai.usage.input_tokens': tokens?.input,
        'gen_ai.usage.output_tokens': tokens?.output,
      };
      const span = this.api.startSpan(
        `${kind} ${name}`,
        { startTime: new Date(startedAt), attributes },
        parseTraceparent(parent),
      );
      if (outcome !== 'ok') span.setStatus({ code: SpanStatusCode.ERROR, message: outcome });
      span.end(new Date(startedAt + ms));
    }
  }

  /** Sends the spans that are left. */
  close(): Promise<void> {
    return this.provider.shutdown();
  }
}

function parseTraceparent(traceparent: string | undefined): Context {
  const [, traceId, spanId] = traceparent?.split('-') ?? [];
  return traceId && spanId
    ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true })
    : ROOT_CONTEXT;
}
