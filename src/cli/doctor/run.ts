import { withDotenv } from '../../config/variables.js';
import { plural } from '../../domain/text.js';
import { configExamination, examinationsFor } from '../../doctor/checkups.js';
import { fail } from '../../domain/diagnosis.js';
import { visible } from '../../render/markdown.js';
import { causeOf } from '../../analysis/secrets/masked-errors.js';
import { type Context, DEFAULT_DOTENV, EXIT, logTo } from '../context.js';

export interface DoctorOptions {
  dotenv?: string;
  config?: string;
  model: boolean;
}

export async function runDoctor(
  { dotenv, config, model }: DoctorOptions,
  { env, stdout, stderr, signal }: Context,
): Promise<number> {
  const examinations = config
    ? [configExamination(config)]
    : examinationsFor(withDotenv(env, dotenv, DEFAULT_DOTENV), model, logTo(stderr), signal);
  let failures = 0;
  for (const examination of examinations) {
    stdout.write(`${examination.subject}\n`);
    const results = await Promise.resolve()
      .then(() => examination.run())
      .catch((error: unknown) => [fail(causeOf(error))]);
    signal.throwIfAborted();
    for (const { status, message } of results)
      stdout.write(`  ${status.padEnd(4)}  ${message.split('\n').map(visible).join('\n      ')}\n`);
    failures += results.filter(({ status }) => status === 'fail').length;
  }
  stdout.write(failures > 0 ? `\n${plural(failures, 'problem')} to fix.\n` : '\nNothing to fix.\n');
  return failures > 0 ? EXIT.badUsage : EXIT.done;
}
