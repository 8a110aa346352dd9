import type { Policy } from '../config/policy.js';
import type { Conversation } from './ports/conversation.js';
import type { HostRepository } from './ports/host.js';
import type { PullStore } from './ports/store.js';

/** One pull request, on its host and in its store, under the operator's policy. */
export interface PullContext<Store extends PullStore = PullStore> {
  number: number;
  repository: HostRepository;
  conversation: Conversation;
  store: Store;
  policy: Policy;
}
