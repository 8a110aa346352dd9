import { maskSecrets } from '../../analysis/secrets/mask.js';
import { touchesEdit } from '../../domain/change.js';
import { digest } from '../../domain/digest.js';
import { excerpt, type FileChange } from '../../domain/file-change.js';
import type { Claim, Finding, Side, Withheld } from '../../domain/finding.js';
import { LIMITS } from '../../domain/limits.js';
import { clip, squeeze } from '../../domain/text.js';
import { type Lines, splitQuote, QuoteIndex, listQuoteVariants } from './quotes.js';

interface Spot extends Lines {
  side: Side;
}

const ID_LENGTH = 8;
const NEAR_LINES = 2;
const LONGEST_QUOTE = 4000;

/** The changed file that a model means, though it wrote `./`, `b/`, `:12`, an old name or only the end of the path. */
export function resolvePath(written: string, files: ReadonlyMap<string, FileChange>): FileChange | undefined {
  const path = written.replaceAll('\\', '/').replace(/^\.?\/|(?::|#L)\d[\dL:-]*$/g, '');
  const exact = files.get(written) ?? files.get(path) ?? files.get(path.replace(/^[ab]\//, ''));
  if (exact) return exact;
  const near = [...files.values()].filter((file) => file.basePath === path || file.path.endsWith(`/${path}`));
  return near.length === 1 ? near[0] : undefined;
}

/** Turns claims into findings by placing them in the code. */
export class Anchorer {
  private readonly indexes = new Map<string, QuoteIndex>();

  constructor(private readonly files: ReadonlyMap<string, FileChange>) {}

  anchor(claim: Claim): Finding | Withheld {
    const { source, also_at = [], ...statement } = claim;
    const unplaced: Finding = {
      ...statement,
      quote: claim.quote && maskSecrets(claim.quote),
      id: digest(claim, ID_LENGTH),
      side: 'head',
      sources: [source],
      also_at,
    };
    const file = resolvePath(claim.file_path, this.files);
    if (!file) return { ...unplaced, reason: 'it names no changed file' };
    const spot =
      claim.side || !claim.quote ? citedSpot(claim, file) : this.quotedSpot(claim.quote, claim, file);
    if (!spot)
      return {
        ...unplaced,
        reason: claim.quote ? 'it quotes code that is not in the file' : 'its lines are not in the diff',
      };

    const code = excerpt(file[spot.side], spot.first, spot.last);
    const ordinal = this.index(file, spot.side)
      .find(code)
      .filter(({ first }) => first < spot.first).length;
    return {
      ...unplaced,
      id: digest([file.basePath, claim.category, squeeze(code), ordinal, spot.side], ID_LENGTH),
      file_path: file.path,
      line_start: spot.first,
      line_end: spot.last,
      side: spot.side,
      quote: clip(code, LONGEST_QUOTE),
      ...(claim.replacement && !replacesWholeLines(claim, spot, code) && { replacement_applies: false }),
    };
  }

  /** Where a quotation stands. Of several places, the cited one wins, then a changed one, then the nearest. */
  private quotedSpot(quote: string, { line_start }: Claim, file: FileChange): Spot | undefined {
    const isChanged = ({ side, first, last }: Spot): boolean => touchesEdit(file.edits, side, first, last);
    const findSpots = (text: string): Spot[] =>
      (['head', 'base'] as const).flatMap((side) =>
        this.index(file, side)
          .find(text)
          .map((lines) => ({ ...lines, side }))
          .filter((spot) => side === 'head' || isChanged(spot)),
      );
    const rank = (spot: Spot): number => {
      const distance = Math.abs(spot.first - line_start);
      return (
        Number(distance > NEAR_LINES) * 4e7 +
        Number(!isChanged(spot)) * 2e7 +
        Number(spot.side === 'base') * 1e7 +
        distance
      );
    };
    const best = (spots: Spot[]): Spot | undefined => spots.sort((a, b) => rank(a) - rank(b))[0];

    const whole = listQuoteVariants(quote)
      .map(findSpots)
      .find((spots) => spots.length > 0);
    if (whole) return best(whole);
    const pieces = splitQuote(quote).map(findSpots);
    return pieces.every((spots) => spots.length > 0) ? best(pieces.flat()) : undefined;
  }

  private index(file: FileChange, side: Side): QuoteIndex {
    const key = `${side}:${file.path}`;
    const index = this.indexes.get(key) ?? new QuoteIndex(file[side].lines);
    this.indexes.set(key, index);
    return index;
  }
}

/** With no quotation to go by, a model's lines are believed only where it could have seen them. */
function citedSpot(claim: Claim, file: FileChange): Spot | undefined {
  const first = claim.line_start;
  const wasShown = (side: Side): boolean => {
    const context = side === 'head' ? LIMITS.contextLines : 0;
    return file.edits.some(
      ({ [side]: span }) => first > span.offset - context && first <= span.offset + span.count + context,
    );
  };
  const side = (claim.side ? [claim.side] : (['head', 'base'] as const).filter(wasShown)).find(
    (each) => first >= 1 && first <= file[each].lines.length,
  );
  return side && { side, first, last: Math.min(claim.line_end, file[side].lines.length) };
}

/** A replacement was written for the lines that the model had in mind, which must be those that it quoted. */
function replacesWholeLines(
  { quote, replacement = '', line_start, line_end }: Claim,
  spot: Spot,
  code: string,
): boolean {
  if (line_end > line_start && line_end - line_start !== spot.last - spot.first) return false;
  if (!quote) return true;
  const fragment = listQuoteVariants(quote)
    .map(squeeze)
    .find((variant) => squeeze(code).includes(variant));
  if (!fragment) return false;
  const [before = '', ...after] = squeeze(code).split(fragment);
  return squeeze(replacement).startsWith(before) && squeeze(replacement).endsWith(after.join(fragment));
}
