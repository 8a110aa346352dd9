import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { reviewPull } from '../../api/pull-review.js';
import { readEngineSettings } from '../../config/engine-settings.js';
import { readTextFile, Variables, withDotenv } from '../../config/variables.js';
import { describeError, Refused, UsageError } from '../../domain/errors.js';
import { listWithNotes } from '../../domain/groups.js';
import { nameTarget, parseAddress } from '../../hosts/address.js';
import { renderCodeQuality } from '../../hosts/gitlab/code-quality.js';
import { forLog } from '../../render/log.js';
import { createEngine } from '../../review/create-engine.js';
import { type Context, GATE_EXIT, logTo } from '../context.js';
import type { ReviewOptions } from './options.js';
import { printReview } from './output.js';
import { withProgress } from './progress.js';

const OUTSIDER_NOTICE =
  'No model read this change, because it comes from a fork by someone with no write access. Pass --allow-outsider for the full review.';

/** `diffjury review URL`. Someone asked for it, so neither a draft nor a `trigger` setting holds it back. */
export async function reviewByAddress(
  address: string,
  options: ReviewOptions,
  context: Context,
): Promise<number> {
  const { stderr, signal } = context;
  const variables = new Variables(withDotenv(context.env, options.dotenv));
  const settings = readEngineSettings(variables, options.model);
  const target = parseAddress(address, variables);
  const { token, tokenVariable, toWrite, noun } = target.server;
  if (options.post && !token)
    throw new UsageError(`--post needs a token. Set ${tokenVariable} to one with ${toWrite}.`);
  const head = headIn(options);
  const sarif = options.sarif.map((path) => ({ path, text: readTextFile(path) }));
  const thresholds = { fail_on: options.failOn, fail_on_risk: options.failOnRisk };

  const { env } = variables;
  const { shadow } = settings.operator;
  const request = { target, head, thresholds, sarif, shadow, env, signal, outsiderNotice: OUTSIDER_NOTICE };
  const outsiders = options.allowOutsider ? 'review' : settings.operator.outsiders;
  const engine = await createEngine(settings, env, logTo(stderr));
  const outcome = await withProgress(stderr, (onProgress) =>
    reviewPull(
      { ...request, outsiders, remembers: options.post ?? false, isRequested: true, onProgress },
      engine,
    ),
  ).finally(() => engine.close());
  if ('skipped' in outcome) throw new Error(`It was not reviewed: ${outcome.skipped}.`);

  // What has been paid for is handed over before anything can go wrong with posting it.
  printReview(outcome, options, context);
  const isWithheld = options.post && outcome.isShadowed;
  // GitLab shows this report on the merge request.
  if (options.codeQuality)
    save(
      options.codeQuality,
      renderCodeQuality(isWithheld ? [] : listWithNotes(outcome.review), outcome.files),
    );
  if (isWithheld) {
    stderr.write(`Not posted: shadow mode is on. The gate's result would be "${outcome.gate.result}".\n`);
    return GATE_EXIT.passed;
  }
  if (options.post) {
    const isPosted = await outcome
      .post((refusal) => void stderr.write(`${forLog(refusal)}\n`))
      .catch((error: unknown) => {
        throw error instanceof Refused ? new UsageError(error.message) : error;
      });
    stderr.write(
      isPosted
        ? `Posted on ${nameTarget(target)}.\n`
        : `Not posted: the ${noun} has a newer commit, or was closed.\n`,
    );
  }
  const { gate } = outcome;
  if (gate.result === 'failed') stderr.write(`The gate failed: ${gate.objections.join('; ')}.\n`);
  return GATE_EXIT[gate.result];
}

function headIn({ repo, base, staged, head }: ReviewOptions): string | undefined {
  if (repo || base || staged)
    throw new UsageError('An address names the whole change. Leave out --repo, --base and --staged.');
  if (head !== undefined && !/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/i.test(head))
    throw new UsageError(
      "With an address, --head takes a commit's full SHA. Leave it out for the newest one.",
    );
  return head?.toLowerCase();
}

function save(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  } catch (error) {
    throw new UsageError(`${path} cannot be written (${describeError(error)}). Name another file.`);
  }
}
