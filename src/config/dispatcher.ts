import { createSecureContext } from 'node:tls';
import { Agent, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { describeError } from '../domain/errors.js';
import { describeProxyFault, findProxy, listTrusted, type Network, type ProxySetting } from './network.js';

interface Timeouts {
  headersTimeout?: number;
  bodyTimeout?: number;
}

/**
 * Chooses the way to each origin, so a redirect takes its own. undici's `EnvHttpProxyAgent` would not do: its
 * `NO_PROXY` covers neither the names below a name nor a range of addresses, as git's does.
 */
export function createDispatcher(network: Network | undefined, timeouts: Timeouts = {}): Dispatcher {
  const ca = listTrusted(network);
  // Reading the certificates takes longer than a handshake, so it is done once.
  const tls = ca && { secureContext: createSecureContext({ ca }) };
  return new Agent({
    factory(origin) {
      const proxy = network && findProxy(network, origin);
      if (!proxy) return new Pool(origin, { ...timeouts, connect: tls });
      const fault = describeProxyFault(proxy);
      if (fault) throw new Error(fault);
      return new ProxyAgent({
        uri: proxy.url,
        requestTls: tls,
        proxyTls: tls,
        // Many proxies open tunnels only to port 443.
        proxyTunnel: false,
        factory: (target, options: Pool.Options) => new Pool(target, { ...options, ...timeouts }),
        clientFactory: (_, options) => new Tunnels(proxy, options),
      });
    },
  });
}

/** Names the proxy in a failure. undici calls a refusal an abort, and redials at once when it is hung up on. */
class Tunnels extends Pool {
  constructor(
    private readonly proxy: ProxySetting,
    options: Pool.Options,
  ) {
    super(new URL(proxy.url).origin, options);
  }

  override async connect(options: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
    const { variable } = this.proxy;
    const tunnel = await super.connect(options).catch((error: unknown) => {
      throw new Error(
        `the proxy in ${variable} cannot be reached: ${describeError(error) || 'it refused the connection'}`,
      );
    });
    if (tunnel.statusCode === 200) return tunnel;
    tunnel.socket.on('error', () => undefined).destroy();
    const fix = [401, 407].includes(tunnel.statusCode)
      ? 'check the user and password in its address'
      : 'have it allow that host, or list the host in NO_PROXY';
    throw new Error(`the proxy in ${variable} answered ${tunnel.statusCode} for ${options.path}; ${fix}`);
  }
}
