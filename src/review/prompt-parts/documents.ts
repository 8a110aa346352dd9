import type { TextFile } from '../../config/default-branch-files.js';
import { sum } from '../../domain/collections.js';
import { clip } from '../../domain/text.js';

/** Less than this says nothing, and would only take room from the files before it. */
const SHORTEST_OPENING = 300;

/** The maintainers' files in at most `room` characters, and the paths of those that are not there in full. */
export function fitDocuments(files: readonly TextFile[], room: number): { text: string; cut: string[] } {
  const sizes = shareRoom(
    files.map(({ path, text }) => wrap(path, text.trim()).length),
    room,
  );
  const fitted = files.map(({ path, text }, index) => {
    const length = (sizes[index] ?? 0) - wrap(path, '').length;
    return {
      path,
      isCut: length < text.trim().length,
      shown: length > 0 ? wrap(path, clip(text.trim(), length)) : '',
    };
  });
  return {
    text: fitted
      .map(({ shown }) => shown)
      .join('')
      .trimEnd(),
    cut: fitted.filter(({ isCut }) => isCut).map(({ path }) => path),
  };
}

/** Half of the room is shared evenly, so that one long file crowds no other out. The rest goes to the first. */
function shareRoom(needs: readonly number[], room: number): number[] {
  const even = Math.floor(room / 2 / needs.length);
  const openings = needs.map((need) => (even < SHORTEST_OPENING ? 0 : Math.min(need, even)));
  let left = room - sum(openings);
  return needs.map((need, index) => {
    const opening = openings[index] ?? 0;
    const more = Math.min(need - opening, left);
    left -= more;
    return opening + more;
  });
}

function wrap(path: string, text: string): string {
  return `<document path="${path}">\n${text}\n</document>\n\n`;
}
