import { describeError } from '../domain/errors.js';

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
    return `${opening} (${message}); ${advise(message, address)}`;
  }
}

function advise(cause: string, address: string): string {
  if (/self.signed|unable to (?:verify|get).*certificate/i.test(cause))
    return 'to trust its certificate authority, name a PEM file of it in NODE_EXTRA_CA_CERTS';
  if (/proxy authentication/i.test(cause)) return 'check the login in HTTP_PROXY';
  if (/wrong version number/i.test(cause)) return `it speaks no TLS, so check the https:// in ${address}`;
  return `check ${address}`;
}

/** A name with several addresses, such as `localhost`, fails with a list. OpenSSL has its words in `reason`. */
function describeRootCause(error: object): string {
  const { cause, errors, library, reason } = error as {
    cause?: object;
    errors?: object[];
    library?: string;
    reason?: string;
  };
  const below = cause ?? errors?.at(-1);
  return (below && describeRootCause(below)) || (library && reason) || describeError(error);
}
