import { quirkBehind } from '../quirks.js';
import { ForeignAnswer, ServerError } from '../server-error.js';
import type { ModelApi, ModelRequest } from './exchange.js';

type Protocol = 'chat' | 'responses';

/** The refusals that the other API may not share. */
const TRY_OTHER: Record<Protocol, (error: ServerError, request: ModelRequest) => boolean> = {
  // Reasoning models take tools only through Responses, and a few take nothing else.
  chat: ({ status, detail }, { tools }) =>
    status < 500 &&
    (/\/responses\b|responses api|chatCompletion operation does not work/i.test(detail) ||
      (tools.length > 0 && /\btools?\b/i.test(detail) && /reasoning.effort/i.test(detail))),
  // Older API versions, and most models that are not OpenAI's, have no Responses.
  responses: ({ status, detail }) =>
    [404, 405, 501].includes(status) ||
    (status === 400 &&
      /responses api|api.version|operation.*(?:unsupported|not.?supported)|model.not.supported/i.test(
        detail,
      )),
};

/** Speaks `first`, and the other API to a model that turns out to need it. */
export function chatOrResponses(apis: Record<Protocol, ModelApi>, first: Protocol): ModelApi {
  const other = first === 'chat' ? 'responses' : 'chat';
  const settled = new Map<string, Protocol>();
  return async (request, quirks, options) => {
    const known = findProtocol(request) ?? settled.get(request.model);
    try {
      return await apis[known ?? first](request, quirks, options);
    } catch (refusal) {
      if (known || !(refusal instanceof ServerError) || !TRY_OTHER[first](refusal, request)) throw refusal;
      try {
        const reply = await apis[other](request, quirks, options);
        settled.set(request.model, other);
        return reply;
      } catch (error) {
        const isMendable =
          error instanceof ServerError && error.status === 400 && quirkBehind(error.detail, quirks);
        if (isMendable) settled.set(request.model, other);
        if (isMendable || !isLasting(error)) throw error;
        settled.set(request.model, first);
        throw refusal;
      }
    }
  };
}

/** A conversation stays with the API that it began in, since the model's turns are kept in that one's shape. */
function findProtocol({ turns }: ModelRequest): Protocol | undefined {
  const [item] = turns.flatMap((turn) => (turn.kind === 'model' ? turn.items : []));
  if (typeof item !== 'object' || item === null) return undefined;
  return 'type' in item ? 'responses' : 'chat';
}

function isLasting(error: unknown): boolean {
  if (!(error instanceof ServerError)) return error instanceof ForeignAnswer;
  return error.status === 501 || (error.status < 500 && ![408, 409, 429].includes(error.status));
}
