import { once } from 'node:events';
import { connect } from 'node:net';
import { describeProxyFault, type Network, type ProxySetting, readHostname } from '../config/network.js';
import { type Diagnosis, ok, warn } from '../domain/diagnosis.js';
import { describeError } from '../domain/errors.js';
import { plural } from '../domain/text.js';

const TIMEOUT_MS = 10_000;

/** It only warns, since `NO_PROXY` may cover every host in use. The checks of those that need a proxy fail. */
export async function checkNetwork({ proxies, authorities }: Network): Promise<Diagnosis[]> {
  const reached = await Promise.all(
    Object.values(proxies).flatMap((proxy) => (proxy ? checkProxy(proxy) : [])),
  );
  if (!authorities) return reached;
  const { certificates, path } = authorities;
  return [...reached, ok(`It also trusts ${plural(certificates.length, 'certificate')} in ${path}.`)];
}

async function checkProxy(proxy: ProxySetting): Promise<Diagnosis> {
  const fault = describeProxyFault(proxy);
  if (fault) return warn(`${fault}.`);
  const url = new URL(proxy.url);
  const socket = connect(Number(url.port) || (url.protocol === 'https:' ? 443 : 80), readHostname(url));
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return ok(`${proxy.variable} leads to ${url.host}.`);
  } catch (error) {
    const cause = describeError(error) || 'the connection was refused';
    return warn(`The proxy at ${url.host} cannot be reached (${cause}). Check ${proxy.variable}.`);
  } finally {
    socket.destroy();
  }
}
