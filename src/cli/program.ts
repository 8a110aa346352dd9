import { Command, CommanderError } from 'commander';
import { describeError, UsageError } from '../domain/errors.js';
import { forLog } from '../render/log.js';
import { VERSION } from '../version.js';
import { configCommand } from './commands/config.js';
import { dataCommand } from './commands/data.js';
import { doctorCommand } from './commands/doctor.js';
import { evalCommand } from './commands/eval.js';
import { feedbackCommand } from './commands/feedback.js';
import { initCommand } from './commands/init.js';
import { mcpCommand } from './commands/mcp.js';
import { reviewCommand } from './commands/review.js';
import { serveCommand } from './commands/serve.js';
import { type Context, EXIT, type Run } from './context.js';

const COMMANDS: ((run: Run) => Command)[] = [
  reviewCommand,
  serveCommand,
  evalCommand,
  feedbackCommand,
  dataCommand,
  mcpCommand,
  initCommand,
  configCommand,
  doctorCommand,
];

export function createProgram(context: Pick<Context, 'stdout' | 'stderr'>, run: Run): Command {
  const program = new Command('diffjury')
    .description('Reviews pull requests with parallel specialist reviewers.')
    .version(VERSION)
    .addHelpText('after', '\nExamples:\n  diffjury review --base main\n  diffjury review --help');
  for (const command of COMMANDS) program.addCommand(command(run));
  const configure = (command: Command): void => {
    command.exitOverride().configureOutput({
      writeOut: (text) => void context.stdout.write(text),
      writeErr: (text) => void context.stderr.write(text),
    });
    command.commands.forEach(configure);
  };
  configure(program);
  return program;
}

/** Never rejects: whatever goes wrong becomes a message and an exit code. */
export async function runCli(args: readonly string[], context: Context): Promise<number> {
  let exitCode: number = EXIT.done;
  try {
    await createProgram(context, async (work) => void (exitCode = await work(context))).parseAsync(args, {
      from: 'user',
    });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badUsage;
    if (context.signal.aborted) return EXIT.interrupted;
    context.stderr.write(`diffjury: ${forLog(describeError(error))}\n`);
    return error instanceof UsageError ? EXIT.badUsage : EXIT.incomplete;
  }
}
