import type { Place } from './finding.js';

/** How comments are written for one host. */
export interface Dialect {
  permalink(place: Place, commit: string): string;
  /**
   * The info string of a suggestion block that replaces this many lines, up to the commented one. Absent on a
   * host with no suggestions, where the new code is only shown.
   */
  suggestionTag?(lineCount: number): string;
  /** Whether `/diffjury` commands are heard here. */
  hearsCommands: boolean;
}
