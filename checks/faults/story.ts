import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import type { StandInPull, StandInRepository, WebhookEvent } from '../../test/stand-ins/github/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import { fault, filler, source } from '../../test/support/planted.js';
import { Diary } from './diary.js';
import type { Dice } from './dice.js';
import type { Tally } from './tally.js';

/** The security reviewer never gives a usable answer about code with this name in it. */
export const UNREADABLE = 'unreadable';

/** The longest that the API shows the head before a push, and that it does not know a new pull request. */
const LAG_MS = { synchronize: 15_000, opened: 2000 };
const FILES = ['cart', 'order', 'user'];

const LONGEST_PAUSE_MS = 6000;
const PATIENCE_MS = 40_000;

export interface Project {
  repository: StandInRepository;
  extension: string;
}

/** What is really in one commit. */
export interface Head {
  sha: string;
  faults: string[];
  isUnreadable: boolean;
}

export interface Story {
  pull: StandInPull;
  heads: Head[];
  webhooks: WebhookEvent[];
  diary: Diary;
}

/** Every fourth has all reviewers and a language with a linter. The others are cheaper to review. */
export async function createProject(app: Deployment, index: number): Promise<Project> {
  const isWhole = index % 4 === 0;
  const reviewers = { test: isWhole, style: isWhole, performance: isWhole };
  const settings = stringify({ fail_on: 'major', overview: isWhole, reviewers });
  const repository = await app.newRepository({ '.github/diffjury.yml': settings });
  return { repository, extension: isWhole ? 'js' : 'lua' };
}

/**
 * Opens a pull request and pushes to it. Its webhooks may be repeated, be held back until after later ones,
 * or come before the API shows what they tell of.
 */
export async function tell(
  app: Deployment,
  { repository, extension }: Project,
  dice: Dice,
  tally: Tally,
): Promise<Story> {
  const faulty = new Set<string>();
  const isUnreadable = dice.oneIn(12);
  const edit = (round: number): Record<string, string> => {
    const name = `${FILES[dice.below(FILES.length)]}${dice.stream}`;
    faulty[dice.oneIn(2) ? 'add' : 'delete'](name);
    return {
      [`${name}.${extension}`]: source(filler(2 + round, name), faulty.has(name) ? fault({ name }) : []),
    };
  };
  const heads: Head[] = [];
  const webhooks: WebhookEvent[] = [];
  const late: WebhookEvent[] = [];
  const diary = new Diary();
  let wasDelivered = false;
  const announce = async (pull: StandInPull, action: keyof typeof LAG_MS): Promise<void> => {
    const lag = dice.below(LAG_MS[action]);
    const lagMs = dice.oneIn(5) || !tally.hasMet('stale answers from a lagging API') ? lag : 0;
    pull.lagsUntil = Date.now() + lagMs;
    const [head, event] = [{ sha: pull.head, faults: [...faulty], isUnreadable }, pull.event(action)];
    heads.push(head);
    webhooks.push(event);
    const isHeldBack = dice.oneIn(6);
    diary.note(`${action} ${JSON.stringify({ ...head, lagMs, webhook: event.id, isHeldBack })}`);
    if (isHeldBack || dice.oneIn(4)) late.unshift(event);
    wasDelivered = !isHeldBack && (await app.github.deliver(event)) === 200;
  };

  const files = { ...edit(0), ...(isUnreadable && { [`odd.${extension}`]: source(filler(1, UNREADABLE)) }) };
  const pull = await repository.openPull({ files });
  await announce(pull, 'opened');
  for (let round = 1, pushes = 1 + dice.below(2); round <= pushes; round += 1) {
    // However slow the service is, some pushes follow a review, while the rest of it is being written.
    const [pauseMs, waitsForReview] = [dice.below(LONGEST_PAUSE_MS), dice.oneIn(4)];
    await (waitsForReview && wasDelivered ? waitForSummary(pull) : sleep(pauseMs));
    await pull.push(edit(round));
    await announce(pull, 'synchronize');
  }
  for (const event of late) await app.github.deliver(event);
  tally.countFault('webhooks repeated or held back', late.length);
  return { pull, heads, webhooks, diary };
}

async function waitForSummary(pull: StandInPull): Promise<void> {
  const until = Date.now() + PATIENCE_MS;
  while (Date.now() < until && !pull.summaries()[0]?.body.includes(pull.head.slice(0, 7))) await sleep(200);
}
