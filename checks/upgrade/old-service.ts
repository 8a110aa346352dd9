import assert from 'node:assert/strict';
import { QUEUE_NAMES } from '../../src/service/queues.js';
import type { IssueComment, StandInPull } from '../../test/stand-ins/github/index.js';
import type { ModelCall } from '../../test/stand-ins/model/index.js';
import type { Deployment } from '../../test/support/deployment.js';
import { eventually } from '../../test/support/eventually.js';
import { findsPlanted } from '../../test/support/planted.js';
import { findThread, listConclusions, plant, readSummary } from './shown.js';

export const LESSON = 'prices are in cents';

/** The pull requests of one gated repository, by where the old service left them. */
export interface LeftBehind {
  /** `wrong` has a 👎, `meant` was dismissed by command, and `open` has a question with a queued answer job. */
  discussed: StandInPull;
  /** The correctness reviewer was at work, and others had answered. */
  beingRead: StandInPull;
  /** The verifier was at work. */
  beingVerified: StandInPull;
  /** Reviewed, with its publish job queued. */
  unpublished: StandInPull;
  /** Its prepare job is queued. */
  unprepared: StandInPull;
  /** Its `opened` event is queued. */
  unheard: StandInPull;
  /** Its one finding is dismissed by `command`, whose event is queued. */
  commanded: StandInPull;
  command: IssueComment;
}

/** Runs the released service, and kills it with work in every queue. */
export async function runAndKill(app: Deployment, cli: string): Promise<LeftBehind> {
  const { github, model, queues } = app;
  const service = await app.serve('all', {}, [], cli);
  const repository = await app.newRepository({ '.github/diffjury.yml': 'fail_on: major\n' });
  const open = async (...names: string[]): Promise<StandInPull> => {
    const pull = await repository.openPull({ title: `Add ${names.join(', ')}`, files: plant(names) });
    assert.equal(await github.deliver(pull.event('opened')), 200);
    return pull;
  };
  const say = async (pull: StandInPull, name: string, body: string): Promise<IssueComment> => {
    const comment = pull.reply(findThread(pull, name).id, 'maintainer', body);
    assert.equal(await github.deliver(pull.commentEvent(comment)), 200);
    return comment;
  };

  const [discussed, commanded] = [await open('wrong', 'meant', 'open'), await open('late')];
  await app.settle();
  discussed.react(findThread(discussed, 'wrong').id, 'maintainer', '-1');
  await say(discussed, 'meant', '/diffjury dismiss it is meant');
  await say(discussed, 'open', `/diffjury remember ${LESSON}`);
  await say(discussed, 'open', '/diffjury help');
  await eventually(
    'both are dismissed',
    () => readSummary(discussed).match(/False positive by/g)?.length === 2,
  );
  await app.settle();

  const isHeld = ({ role, text }: ModelCall): boolean =>
    (role === 'correctness' && text.includes("fault('reading'")) ||
    (role === 'verifier' && text.includes("fault('verifying'"));
  model.script = (call) => (isHeld(call) ? new Promise(() => undefined) : findsPlanted(call));
  const [beingRead, beingVerified] = [await open('reading'), await open('verifying')];
  await eventually('both reviews wait for the model', async () => {
    const areShown = [beingRead, beingVerified].every((pull) => listConclusions(pull).length === 1);
    const jobs = [await queues.countJobs('task'), await queues.countJobs('publish')];
    return areShown && model.calls.filter(isHeld).length === 2 && jobs.join() === '1,0';
  });

  // Paused from the last to the first, so that each is reached by work that the old service queues itself.
  await Promise.all([queues.all.publish.pause(), queues.all.answer.pause()]);
  const unpublished = await open('unpublished');
  await say(discussed, 'open', 'Why is this wrong?');
  await eventually('a review and a question wait', async () => {
    const reviews = service.log.filter(({ msg, pull }) => msg === 'reviewed' && pull === unpublished.number);
    return reviews.length === 1 && (await queues.countJobs('answer')) === 1;
  });
  await queues.all.prepare.pause();
  const unprepared = await open('unprepared');
  await eventually('a pull request waits', async () => (await queues.countJobs('prepare')) > 0);
  await queues.all.event.pause();
  const unheard = await open('unheard');
  const command = await say(commanded, 'late', '/diffjury dismiss');

  await service.stop('SIGKILL');
  const left: string[] = [];
  for (const name of QUEUE_NAMES) {
    await queues.all[name].resume();
    const count = await queues.countJobs(name);
    assert.ok(count > 0, `The old service left no ${name} job.`);
    left.push(`${count} ${name}`);
  }
  console.log(`Killed the old service with these jobs left: ${left.join(', ')}.`);
  Object.assign(model, { script: findsPlanted, calls: [] });
  return { discussed, beingRead, beingVerified, unpublished, unprepared, unheard, commanded, command };
}
