import type { Dialect } from '../../domain/dialect.js';
import { encodePath } from './client.js';

/** Gitea has no suggestion blocks. */
export function createDialect(repositoryUrl: string, hearsCommands: boolean): Dialect {
  return {
    permalink: ({ file_path, line_start, line_end }, commit) => {
      // Gitea renders these files, and a rendered file has no lines to link to.
      const view = /\.(?:md|markdown|org|csv|tsv|svg)$/i.test(file_path) ? '?display=source' : '';
      const lines = line_end > line_start ? `L${line_start}-L${line_end}` : `L${line_start}`;
      return `${repositoryUrl}/src/commit/${commit}/${encodePath(file_path)}${view}#${lines}`;
    },
    hearsCommands,
  };
}
