import { createSecureContext } from 'node:tls';
import { Agent, type buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { describeRootCause } from '../domain/errors.js';
import {
  adviseOnTls,
  describeProxyFault,
  findProxy,
  listTrusted,
  type Network,
  type ProxySetting,
} from './network.js';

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
      const isForwarded = [origin, proxy.url].every((address) => new URL(address).protocol === 'http:');
      return new ProxyAgent({
        uri: proxy.url,
        requestTls: tls,
        proxyTls: tls,
        // Many proxies open tunnels only to port 443.
        proxyTunnel: false,
        factory: (target, options: Pool.Options) => {
          const connect = options.connect as buildConnector.connector;
          return new Pool(target, {
            ...options,
            ...timeouts,
            connect: isForwarded ? dialProxy(proxy, connect) : connect,
          });
        },
        clientFactory: (_, options) => new Tunnels(proxy, options),
      });
    },
  });
}

/** A request that is forwarded with no tunnel would fail as though its own server were down. */
function dialProxy(proxy: ProxySetting, connect: buildConnector.connector): buildConnector.connector {
  return (options, done) =>
    connect(options, (...outcome) =>
      outcome[0] ? done(blameProxy(proxy, outcome[0]), null) : done(...outcome),
    );
}

function blameProxy({ variable }: ProxySetting, error: Error): Error {
  const cause = describeRootCause(error);
  const fix = adviseOnTls(cause, variable);
  return new Error(`the proxy in ${variable} cannot be reached: ${cause}${fix ? `; ${fix}` : ''}`);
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
    const tunnel = await super.connect(options).catch((error: Error) => {
      throw blameProxy(this.proxy, error);
    });
    if (tunnel.statusCode === 200) return tunnel;
    tunnel.socket.on('error', () => undefined).destroy();
    const fix = [401, 407].includes(tunnel.statusCode)
      ? 'check the user and password in its address'
      : 'have it allow that host, or list the host in NO_PROXY';
    throw new Error(`the proxy in ${variable} answered ${tunnel.statusCode} for ${options.path}; ${fix}`);
  }
}
