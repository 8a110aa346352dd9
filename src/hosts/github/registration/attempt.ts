import type { Answers } from './answers.js';
import { saveSettings } from './dotenv-file.js';
import { type Api, exchangeCode, type CreatedApp } from './exchange.js';

export interface Registration {
  saved: Record<string, string>;
  installUrl: string;
}

/** One trip to GitHub and back. */
export class Attempt {
  // Kept through a failed save, since GitHub will not give the key again.
  private created: CreatedApp | undefined;
  private finishing: Promise<Registration> | undefined;

  constructor(
    private readonly answers: Answers,
    private readonly api: Api,
    private readonly dotenvPath: string,
  ) {}

  /** Calls that overlap share one exchange, and a call after a failure takes up where that one stopped. */
  finish(code: string): Promise<Registration> {
    this.finishing ??= this.exchangeAndSave(code).catch((error: unknown) => {
      this.finishing = undefined;
      throw error;
    });
    return this.finishing;
  }

  private async exchangeAndSave(code: string): Promise<Registration> {
    this.created ??= await exchangeCode(this.api, code);
    const { isRelay, webhookUrl } = this.answers;
    const saved = { ...this.created.credentials, ...(isRelay && { WEBHOOK_PROXY_URL: webhookUrl }) };
    await saveSettings(this.dotenvPath, saved);
    return { saved, installUrl: this.created.installUrl };
  }
}
