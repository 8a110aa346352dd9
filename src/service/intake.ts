import { setTimeout as sleep } from 'node:timers/promises';

/** A steady stream of webhooks must not stop the jobs. */
const LONGEST_WAIT_MS = 100;
const LOOK_MS = 5;

/** The webhooks that this process has yet to answer. They share its thread with the jobs, which give way. */
export class Intake {
  private unanswered = 0;

  async take(receive: () => Promise<void>): Promise<void> {
    this.unanswered += 1;
    try {
      await receive();
    } finally {
      // Node accepts one connection in each turn of its loop, so the next of a burst has not been read yet.
      setTimeout(() => (this.unanswered -= 1), LOOK_MS);
    }
  }

  async giveWay(): Promise<void> {
    for (let waited = 0; this.unanswered > 0 && waited < LONGEST_WAIT_MS; waited += LOOK_MS)
      await sleep(LOOK_MS);
  }
}
