import type { ModelRequest, Turn } from './providers/exchange.js';

/** The output limits for a server that refused a larger one. Every current model takes the second. */
const [MEDIUM_OUTPUT_TOKENS, SHORT_OUTPUT_TOKENS] = [8000, 4096];
const TOO_LONG = /max_\w*tokens.*(?:too (?:large|high)|at most|less than|range|exceed|maximum)/i;

/** What a server can turn out not to take, and how its refusal names it. The first that fits is tried. */
const REFUSALS = {
  'no temperature': /temperature/i,
  'no long output': new RegExp(`^(?!.*\\b${SHORT_OUTPUT_TOKENS}\\b).*${TOO_LONG.source}`, 'is'),
  'short output': TOO_LONG,
  'no max_tokens': /max_tokens/i,
  'no cache control': /prompt.cach|cache_control/i,
  'no user after tool': /\buser\b.{0,30}\b(?:after|follow).{0,30}\btool\b|roles must alternate|got user\b/i,
  'no empty reasoning_content':
    /missing.{0,20}reasoning_content|reasoning_content.*(?:missing|passed back|required)/i,
  'no reasoning_content': /reasoning_content/i,
  'no reasoning': /reasoning(?!_content)|encrypted content|\beffort\b|adaptive|thinking\.type/i,
  'no json_schema':
    /response_format|json_schema|text\.format|output_(?:config|format)|structured output|grammar/i,
  'no json_object': /response_format|json_object|json mode|text\.format/i,
  'no tool_choice': /tool_choice/i,
  'no tools': /\btools?\b(?!_| message| call id| output)|function.calling|--jinja/i,
} as const;

export type Quirk = keyof typeof REFUSALS;

/** What to leave out next, when a request made with `known` quirks was refused with `message`. */
export function quirkBehind(message: string, known: ReadonlySet<Quirk>): Quirk | undefined {
  return (Object.keys(REFUSALS) as Quirk[]).find(
    (quirk) => !known.has(quirk) && REFUSALS[quirk].test(message),
  );
}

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
