import type { ModelRequest, Turn } from './providers/exchange.js';
import { MEDIUM_OUTPUT_TOKENS, type Quirk, SHORT_OUTPUT_TOKENS } from './quirks.js';

/** What a server's quirks make of a request, whichever API it speaks. */
export function adapt(request: ModelRequest, quirks: ReadonlySet<Quirk>): ModelRequest {
  // Ollama ignores `tool_choice`, so the only way to make it answer is to describe no tools.
  const withoutTools = quirks.has('no tools') || (request.mustAnswer && quirks.has('no tool_choice'));
  return {
    ...request,
    ...(withoutTools && { tools: [] }),
    ...(quirks.has('no user after tool') && { turns: alternate(request.turns) }),
    ...(quirks.has('no long output') && {
      maxOutputTokens: Math.min(request.maxOutputTokens, MEDIUM_OUTPUT_TOKENS),
    }),
    ...(quirks.has('short output') && {
      maxOutputTokens: Math.min(request.maxOutputTokens, SHORT_OUTPUT_TOKENS),
    }),
  };
}

/** Mistral's models let the user speak only after the model has. */
function alternate(turns: readonly Turn[]): Turn[] {
  return turns.flatMap((turn, index): Turn[] => {
    const before = turns[index - 1]?.kind;
    const isOutOfTurn = turn.kind === 'user' && before !== 'model' && before !== 'assistant';
    return isOutOfTurn ? [{ kind: 'assistant', text: 'Understood.' }, turn] : [turn];
  });
}
