import type { TraceEvent } from '../../domain/trace.js';

export type SpanFields = Record<string, string | number | undefined>;

/** Spans cross processes through Redis, so each names its parent by a W3C `traceparent`. */
export interface Tracer {
  span(
    name: string,
    parent: string | undefined,
    fields: SpanFields,
    work: (traceparent: string | undefined) => Promise<void>,
  ): Promise<void>;
  /** Adds a span for each model call and tool call. */
  record(parent: string | undefined, events: readonly TraceEvent[]): void;
  close(): Promise<void>;
}

export const NO_TRACER: Tracer = {
  span: (_name, _parent, _fields, work) => work(undefined),
  record: () => undefined,
  close: () => Promise.resolve(),
};
