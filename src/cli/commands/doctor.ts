import type { Command } from 'commander';
import { newCommand, type Run } from '../context.js';
import type { DoctorOptions } from '../doctor/run.js';

export function doctorCommand(run: Run): Command {
  return newCommand('doctor', 'check the settings, git, Redis, the App, each model and each MCP server', [
    'diffjury doctor',
    'diffjury doctor --config .github/diffjury.yml',
  ])
    .option('--config <file>', "check only this repository's configuration file")
    .option('--no-model', 'call no model')
    .action((options: DoctorOptions) =>
      run(async (context) => (await import('../doctor/run.js')).runDoctor(options, context)),
    );
}
