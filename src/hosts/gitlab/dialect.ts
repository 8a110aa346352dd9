import type { Dialect } from '../../domain/dialect.js';

export function gitLabDialect(projectUrl: string, hearsCommands = false): Dialect {
  return {
    permalink: ({ file_path, line_start, line_end }, commit) => {
      const path = file_path.split('/').map(encodeURIComponent).join('/');
      const lines = line_end > line_start ? `L${line_start}-${line_end}` : `L${line_start}`;
      // Asked for a line, GitLab shows a file's source and not its rendering.
      return `${projectUrl}/-/blob/${commit}/${path}#${lines}`;
    },
    suggestionTag: (lineCount) => `suggestion:-${lineCount - 1}+0`,
    hearsCommands,
  };
}

/**
 * GitLab drops a note's carriage returns, then runs a line such as `/merge` with the rights of our token.
 * Rendering writes no such line; this holds whatever rendering does.
 */
export function withoutQuickActions(body: string): string {
  return body
    .replaceAll('\r', '')
    .trimStart()
    .replace(/^\/(?=[a-z])/gim, '\\/');
}
