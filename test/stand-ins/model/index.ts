import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { z } from 'zod';
import { listen, type Listener } from '../listen.js';
import { chatCompletion, countUsage, modelResponse } from './answers.js';
import { readConversation, type Conversation } from './conversation.js';
import { message } from './messages.js';
import { findRejection, type Rejection } from './rejection.js';
import type { ModelCall, RawAnswer, Script } from './script.js';

export type { ModelCall, Reply, Script, ToolCall, Usage } from './script.js';

/** A model server for OpenAI, Azure, Anthropic and Bedrock. It refuses what they refuse; a script answers the rest. */
export class ModelStandIn {
  /** Every request in order of arrival, the refused ones too. */
  calls: ModelCall[] = [];
  maxInFlight = 0;
  private inFlight = 0;

  private constructor(
    private readonly listener: Listener,
    public script: Script,
  ) {}

  static async start(script: Script = () => ({ findings: [] })): Promise<ModelStandIn> {
    const app = new Hono();
    const model = new ModelStandIn(await listen((request) => app.fetch(request)), script);
    for (const root of ['/v1', '/openai/v1', '/openai/deployments/:deployment'])
      app.post(`${root}/chat/completions`, ({ req }) => model.serve('chat', req.raw));
    for (const root of ['/v1', '/openai/v1', '/openai'])
      app.post(`${root}/responses`, ({ req }) => model.serve('responses', req.raw));
    app.post('/v1/messages', ({ req }) => model.serve('messages', req.raw));
    app.post('/model/:id/invoke', ({ req }) => model.serve('bedrock', req.raw, req.param('id')));
    return model;
  }

  get url(): string {
    return `${this.listener.origin}/v1`;
  }

  get origin(): string {
    return this.listener.origin;
  }

  stop(): Promise<void> {
    return this.listener.close();
  }

  private async serve(api: ModelCall['api'], request: Request, model?: string): Promise<Response> {
    const { signal } = request;
    const body = (await request.json().catch(() => ({}))) as Record<string, unknown>;
    const parsed = readConversation(api, { model, ...body });
    const call = describeCall(api, request, body, parsed.data);
    this.calls.push(call);
    this.maxInFlight = Math.max(this.maxInFlight, ++this.inFlight);

    // A script may never settle, so a hang-up has to end the call by itself.
    const end = (): void => {
      if (call.endedAt !== undefined) return;
      call.endedAt = Date.now();
      call.aborted = signal.aborted;
      this.inFlight--;
    };
    signal.addEventListener('abort', end);
    if (signal.aborted) end();
    try {
      const rejection = parsed.success
        ? findRejection(api, parsed.data)
        : { message: z.prettifyError(parsed.error), param: null, code: 'invalid_value' };
      return rejection ? refuse(call, rejection) : await this.answer(call, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      return Response.json({}, { status: 499 });
    } finally {
      end();
    }
  }

  private async answer(call: ModelCall, signal: AbortSignal): Promise<Response> {
    const reply = await this.script(call);
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { signal });
    if ('status' in reply) return rawResponse(reply);
    call.usage = countUsage(call, reply, reply.usage);
    if (call.api === 'messages' || call.api === 'bedrock')
      return Response.json(message(call, reply, call.usage));
    return Response.json(
      (call.api === 'chat' ? chatCompletion : modelResponse)(call.model, reply, call.usage),
    );
  }
}

function describeCall(
  api: ModelCall['api'],
  { headers, url }: Request,
  body: Record<string, unknown>,
  { model, turns, tools, toolChoice }: Conversation = { model: '', turns: [], tools: [], toolChoice: 'none' },
): ModelCall {
  return {
    role: headers.get('x-diffjury-role') ?? '',
    api,
    path: url.slice(new URL(url).origin.length),
    model,
    body,
    headers: Object.fromEntries(headers),
    text: turns.flatMap((turn) => turn.text || []).join('\n'),
    tools: tools.map((tool) => tool.name),
    mayCallTools: tools.length > 0 && toolChoice !== 'none',
    toolResults: turns.filter((turn) => turn.answers !== undefined).map((turn) => turn.text),
    startedAt: Date.now(),
    aborted: false,
  };
}

function refuse(call: ModelCall, rejection: Rejection): Response {
  call.rejection = rejection.message;
  return Response.json({ error: { type: 'invalid_request_error', ...rejection } }, { status: 400 });
}

function rawResponse({ status, body, headers }: RawAnswer): Response {
  return typeof body === 'string'
    ? new Response(body, { status, headers })
    : Response.json(body, { status, headers });
}
