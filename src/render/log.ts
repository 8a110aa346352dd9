import { visible } from './markdown.js';

/** Text for a terminal or a CI job's log, in which nothing moves the cursor or is a command to the runner. */
export function forLog(text: string): string {
  return escapeRunnerCommands(text.split(/\r?\n/).map(visible).join('\n'));
}

/** A runner obeys `::name::` at the start of a line, indented or not, and `##[name]` anywhere in it. */
export function escapeRunnerCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, '$1\\::').replaceAll('##[', '##\\[');
}
