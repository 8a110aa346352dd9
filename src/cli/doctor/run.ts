import { describeCause } from '../../analysis/secrets/masked-errors.js';
import { listSettingWarnings } from '../../config/setting-warnings.js';
import { withDotenv } from '../../config/variables.js';
import { checkConfigFile, listCheckups } from '../../doctor/checkups.js';
import { fail, warn } from '../../domain/diagnosis.js';
import { plural } from '../../domain/text.js';
import { visible } from '../../render/markdown.js';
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
  const checkups = config
    ? [checkConfigFile(config)]
    : listCheckups(withDotenv(env, dotenv, DEFAULT_DOTENV), model, logTo(stderr), signal);
  const warnings = config ? [] : listSettingWarnings(env, dotenv, DEFAULT_DOTENV);
  if (warnings.length > 0) checkups.unshift({ subject: 'Variables', run: () => warnings.map(warn) });
  let failures = 0;
  for (const checkup of checkups) {
    stdout.write(`${checkup.subject}\n`);
    const results = await Promise.resolve()
      .then(() => checkup.run())
      .catch((error: unknown) => [fail(describeCause(error))]);
    signal.throwIfAborted();
    for (const { status, message } of results)
      stdout.write(`  ${status.padEnd(4)}  ${message.split('\n').map(visible).join('\n      ')}\n`);
    failures += results.filter(({ status }) => status === 'fail').length;
  }
  stdout.write(failures > 0 ? `\n${plural(failures, 'problem')} to fix.\n` : '\nNothing to fix.\n');
  return failures > 0 ? EXIT.badUsage : EXIT.done;
}
