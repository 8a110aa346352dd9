import { fromMarkdown } from 'mdast-util-from-markdown';

/** Parsing Markdown takes more than linear time on some texts, and nobody needs more to say a command. */
const LONGEST = 10_000;

export interface OwnLine {
  text: string;
  /** The same line with its code spans blanked out. */
  words: string;
}

/** The lines of each paragraph in which a person speaks for themselves: not quotations, code blocks or HTML. */
export function readOwnParagraphs(comment: string): OwnLine[][] {
  const source = comment
    .slice(0, LONGEST)
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
  const blocks = fromMarkdown(source).children;
  return blocks.flatMap((block, index) => {
    if (block.type !== 'paragraph') return [];
    const start = block.position?.start.offset ?? 0;
    const text = source.slice(start, block.position?.end.offset);
    let words = text;
    for (const { type, position: span } of block.children) {
      if (type !== 'inlineCode' || !span) continue;
      const [from, to] = [(span.start.offset ?? 0) - start, (span.end.offset ?? 0) - start];
      words = words.slice(0, from) + words.slice(from, to).replace(/[^\n]/g, '_') + words.slice(to);
    }
    const blanked = words.split('\n');
    const lines = text
      .split('\n')
      .map((line, at) => ({ text: line.trim(), words: blanked[at]?.trim() ?? '' }));
    // Code that a paragraph leads up to is part of what it says, though it can hold no command.
    const next = blocks[index + 1];
    return [next?.type === 'code' ? [...lines, { text: next.value, words: '' }] : lines];
  });
}
