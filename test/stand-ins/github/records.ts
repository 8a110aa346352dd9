// What the stand-in remembers. Fields are named as in GitHub's REST answers.

export interface User {
  login: string;
  id: number;
  node_id: string;
  type: 'User' | 'Bot' | 'Organization';
}

export const REACTION_NAMES = {
  '+1': 'THUMBS_UP',
  '-1': 'THUMBS_DOWN',
  laugh: 'LAUGH',
  hooray: 'HOORAY',
  confused: 'CONFUSED',
  heart: 'HEART',
  rocket: 'ROCKET',
  eyes: 'EYES',
} as const;

export type ReactionContent = keyof typeof REACTION_NAMES;

export interface Identity {
  id: number;
  node_id: string;
}

export interface Reaction extends Identity {
  content: ReactionContent;
  user: User;
  created_at: string;
}

export interface IssueComment extends Identity {
  body: string;
  user: User;
  reactions: Reaction[];
  created_at: string;
  updated_at: string;
}

export type Side = 'LEFT' | 'RIGHT';

/** Where a review comment was posted. Unlike GitHub's, it does not move with later pushes. */
export interface Anchor {
  path: string;
  line: number;
  side: Side;
  start_line: number | null;
  start_side: Side | null;
  commit_id: string;
  diff_hunk: string;
}

export interface ReviewComment extends IssueComment, Anchor {
  pull_request_review_id: number;
  in_reply_to_id?: number;
  /** Counts on the first comment of a thread. */
  resolved: boolean;
  resolvedBy?: User;
}

export interface Review extends Identity {
  body: string;
  user: User;
  state: 'COMMENTED' | 'APPROVED' | 'CHANGES_REQUESTED' | 'PENDING';
  commit_id: string;
  submitted_at: string;
}

export interface CheckRun extends Identity {
  name: string;
  head_sha: string;
  external_id: string;
  details_url: string | null;
  status: string;
  conclusion: string | null;
  started_at: string;
  completed_at: string | null;
  output: { title: string | null; summary: string | null; text: string | null; annotations: object[] };
  actions: object[];
  app: { id: number; slug: string };
}

export interface WebhookEvent {
  id: string;
  name: string;
  payload: Record<string, unknown>;
}

/** GitHub's times have no fraction of a second. */
export function timestamp(milliseconds = Date.now()): string {
  return new Date(milliseconds).toISOString().replace(/\.\d+Z$/, 'Z');
}
