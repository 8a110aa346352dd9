import { readdirSync, readFileSync } from 'node:fs';
import { digest } from '../domain/digest.js';

const DIRECTORY = new URL('../../prompts/', import.meta.url);

/** The Markdown files in `prompts/`, by name. */
export class PromptLibrary {
  private readonly texts = new Map(
    readdirSync(DIRECTORY).map((file) => [
      file.replace(/\.md$/, ''),
      readFileSync(new URL(file, DIRECTORY), 'utf8').trim(),
    ]),
  );

  text(name: string): string {
    const text = this.texts.get(name);
    if (text === undefined) throw new Error(`prompts/${name}.md is missing from this installation.`);
    return text;
  }

  /** Changes whenever what a role is told changes. */
  getVersion(role: string): string {
    return digest([this.text('common'), role], 8);
  }
}
