import { estimateTokens, type Prompt, type Tool } from '../domain/agent.js';
import { sum } from '../domain/collections.js';
import { clip, oneLine, plural } from '../domain/text.js';
import { joinRequestText, type Turn } from './providers/exchange.js';

const NOTE_CHARACTERS = 160;
const ASK_AGAIN = 'Ask again for the part you need.';

/** The turns after a prompt, kept under a size. The prompt itself is never dropped. */
export class Conversation {
  readonly turns: Turn[] = [];

  constructor(
    private readonly prompt: Prompt,
    private readonly tools: readonly Tool[],
    private readonly maxTokens: number,
  ) {}

  add(...turns: Turn[]): void {
    this.turns.push(...turns);
  }

  /**
   * Folds tool results into notes, oldest first, until the rest fits. Those that the model has yet to read
   * share the room that is left. What comes before signed thinking stays as it is. False when there is still none.
   */
  makeRoom(): boolean {
    let excess =
      estimateTokens(joinRequestText({ prompt: this.prompt, tools: this.tools, turns: this.turns })) -
      this.maxTokens;
    const lastRead = this.turns.findLastIndex(({ kind }) => kind === 'model');
    const lastSealed = this.turns.findLastIndex((turn) => turn.kind === 'model' && turn.sealsHistory);
    for (const result of findLongResults(this.turns.slice(lastSealed + 1, lastRead + 1))) {
      if (excess <= 0) return true;
      excess -= estimateTokens(result.text);
      result.text = folded(result.text);
      excess += estimateTokens(result.text);
    }
    return excess <= 0 || shareRoom(findLongResults(this.turns.slice(lastRead + 1)), excess);
  }
}

function findLongResults(turns: readonly Turn[]): { text: string }[] {
  return turns.flatMap((turn) =>
    turn.kind === 'result' && turn.text.length >= 2 * NOTE_CHARACTERS ? turn : [],
  );
}

/** The shortest go first, so that what they do not need passes to the others. */
function shareRoom(results: { text: string }[], excess: number): boolean {
  let room = sum(results.map(({ text }) => estimateTokens(text))) - excess;
  for (const [index, result] of results.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = room / (results.length - index);
    if (estimateTokens(result.text) > share) result.text = cutTo(share, result.text) ?? folded(result.text);
    room -= estimateTokens(result.text);
  }
  return room >= 0;
}

function folded(text: string): string {
  return `[Folded to save room: ${plural(text.split('\n').length, 'line')} that began "${clip(oneLine(text), NOTE_CHARACTERS)}". ${ASK_AGAIN}]`;
}

/** The whole lines that fit in `tokens`, if any do. */
function cutTo(tokens: number, text: string): string | undefined {
  const note = `[Cut to save room. ${ASK_AGAIN}]`;
  let used = estimateTokens(note);
  const kept = text.split('\n').filter((line) => (used += estimateTokens(`${line}\n`)) <= tokens);
  return kept.length > 0 ? [...kept, note].join('\n') : undefined;
}
