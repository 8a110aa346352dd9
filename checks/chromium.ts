import { execa } from 'execa';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';

export const SCREENS = {
  light: { viewport: { width: 1280, height: 800 }, colorScheme: 'light' },
  'dark-phone': { viewport: { width: 360, height: 740 }, colorScheme: 'dark' },
} satisfies Record<string, BrowserContextOptions>;

export async function launch(): Promise<Browser> {
  const { stdout } = await execa('bash', ['-c', 'type -P chromium chromium-browser google-chrome'], {
    reject: false,
  });
  const executablePath = process.env.CHROMIUM ?? stdout.split('\n')[0];
  if (!executablePath) throw new Error('Install Chromium, or set CHROMIUM to its path.');
  return chromium.launch({
    executablePath,
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
