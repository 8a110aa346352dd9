import { adviseOnTls } from '../config/network.js';
import { describeRootCause } from '../domain/errors.js';

/** No connection was made, whichever SDK tried. */
export class Unreachable extends Error {
  override readonly name = 'Unreachable';

  /** The SDK and fetch each say only that it failed. A refused certificate or proxy is named below them. */
  constructor(cause: Error) {
    super(describeRootCause(cause), { cause });
  }

  /** The cause with its fix, which is the setting `address` only where neither a proxy nor trust is at fault. */
  explain(address: string): string {
    const { message } = this;
    const opening = "the model's server could not be reached";
    if (/\bhttps?_proxy\b/i.test(message)) return `${opening}: ${message}`;
    const fix = /proxy authentication/i.test(message)
      ? 'check the login in HTTP_PROXY'
      : adviseOnTls(message, address);
    return `${opening} (${message}); ${fix ?? `check ${address}`}`;
  }
}
