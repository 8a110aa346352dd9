export interface Entry {
  /** In milliseconds. */
  at: number;
  text: string;
}

/** What was done, and when, to be read if a pull request ends wrong. */
export class Diary {
  readonly entries: Entry[] = [];

  note(text: string): void {
    this.entries.push({ at: Date.now(), text });
  }
}
