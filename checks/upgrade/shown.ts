import assert from 'node:assert/strict';
import type { ReviewComment, StandInPull } from '../../test/stand-ins/github/index.js';
import type { Files } from '../../test/stand-ins/repository.js';
import { fault, filler, source } from '../../test/support/planted.js';

/** A file for each name, with a major fault of that name after `offset` harmless lines. */
export function plant(names: readonly string[], offset = 2): Files {
  return Object.fromEntries(
    names.map((name) => [`${name}.js`, source(filler(offset, name), fault({ name }))]),
  );
}

/** The planted name of each thread, so a repeated comment shows as a repeated name. */
export function listThreadNames({ reviewComments }: StandInPull): string[] {
  return reviewComments
    .filter(({ in_reply_to_id }) => in_reply_to_id === undefined)
    .map(({ body }) => /Planted (\w+)/.exec(body)?.[1] ?? body)
    .sort();
}

export function findThread({ reviewComments }: StandInPull, name: string): ReviewComment {
  const thread = reviewComments.find(({ body }) => body.includes(`Planted ${name}\n`));
  assert.ok(thread, `There is no thread about ${name}.`);
  return thread;
}

export function readSummary({ issueComments }: StandInPull): string {
  const summaries = issueComments.filter(({ body }) => body.includes('diffjury:v1 summary'));
  assert.equal(summaries.length, 1, 'There must be one summary.');
  return summaries[0]?.body ?? '';
}

export function listReplies({ issueComments, reviewComments }: StandInPull): string[] {
  return [...issueComments, ...reviewComments]
    .map(({ body }) => body)
    .filter((body) => body.includes('diffjury:v1 reply'));
}

/** The conclusion of each check run on the head. */
export function listConclusions(pull: StandInPull): (string | null)[] {
  return pull.checkRuns().map(({ conclusion }) => conclusion);
}

/** Prints a claim once it has held. */
export async function show(claim: string, verify: () => unknown): Promise<void> {
  try {
    await verify();
  } catch (error) {
    console.log(`FAILED  ${claim}`);
    throw error;
  }
  console.log(`ok      ${claim}`);
}
