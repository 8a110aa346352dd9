export interface CommitStatus {
  id: number;
  name: string;
  status: string;
  author: string;
  description?: string;
  target_url?: string;
}

export interface Pipeline {
  id: number;
  project_id: number;
  sha: string;
  ref: string;
  /** Oldest first, with those that a later one of the same name has replaced. */
  statuses: CommitStatus[];
}

export function showPipeline({ id, project_id, sha, ref }: Pipeline): object {
  return { id, project_id, sha, ref };
}
