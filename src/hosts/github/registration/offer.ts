import { readNetwork } from '../../../config/network.js';
import type { Variables } from '../../../config/variables.js';
import { readGitHubUrls } from '../definition.js';
import { registerApp, type RegistrationOptions } from './register-app.js';

/** Leads whoever is at the terminal through creating an App, and gives the variables that were saved. */
export async function offerRegistration(
  variables: Variables,
  options: Omit<RegistrationOptions, 'apiUrl' | 'network' | 'announce'>,
  terminal: { write(text: string): unknown },
): Promise<Record<string, string>> {
  const { apiUrl } = readGitHubUrls(variables);
  const network = readNetwork(variables);
  variables.check();
  const announce = (url: string): void =>
    void terminal.write(`No GitHub App is configured yet. To create one, open:\n\n  ${url}\n\n`);
  const saved = await registerApp({ ...options, apiUrl, network, announce });
  terminal.write(`The App was created, and its credentials are in ${options.dotenvPath}.\n`);
  return saved;
}
