import type { ModelCall, Reply } from '../stand-ins/model/index.js';

export const OVERVIEW = 'It changes how orders are totalled.';

/** An editor that writes the overview and leaves every finding as it was. */
export const CHANGES_NOTHING: Reply = { json: { overview: OVERVIEW, problems: [] } };

/** A problem as the editor gives it, with its findings named by words of their titles in place of ids. */
export interface Verdict {
  of: string[];
  repeats?: string;
  placement?: string;
  severity?: string;
  reason?: string | null;
  doubt?: string;
}

/** An editor that decides these problems, and leaves any other finding out. */
export function decides(...verdicts: Verdict[]): (call: ModelCall) => Reply {
  return ({ text }) => {
    const entries = [...text.matchAll(/^(?:## )?([0-9a-f]{8})\b.*\n(?:[^>].*\n)?> (.*)/gm)];
    const idFor = (words: string): string => entries.find((entry) => entry[2]?.includes(words))?.[1] ?? words;
    const problems = verdicts.map(({ of, repeats, ...rest }) => ({
      ids: of.map(idFor),
      repeats: repeats && idFor(repeats),
      placement: 'comment',
      reason: 'It was weighed.',
      ...rest,
    }));
    return { json: { overview: OVERVIEW, problems } };
  };
}
