// Importing this file makes the process refuse every connection that would leave the machine: Probot,
// Octokit and openai all default to public hosts. It is plain JavaScript so that a child process can
// load it with `node --import`. LOOPBACK_EXCEPTION lists the models' hosts that the demo's user configured.
import net from 'node:net';

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1)$/;
const GUARDED = Symbol.for('diffjury.loopback-only');

/** Wraps a `Socket#connect` so that it is called only for unix sockets, loopback and `exception()`. */
export function guard(connect, exception) {
  return function (...args) {
    const [first, second] = Array.isArray(args[0]) ? args[0] : args;
    const host = typeof first === 'object' ? first.host : second;
    if (
      first.path ||
      typeof host !== 'string' ||
      LOOPBACK.test(host) ||
      exception()?.split(',').includes(host)
    ) {
      return connect.apply(this, args);
    }
    process.nextTick(() => this.destroy(new Error(`Refused a connection to ${host}: it is not loopback.`)));
    return this;
  };
}

if (!net.Socket.prototype[GUARDED]) {
  net.Socket.prototype[GUARDED] = true;
  // oxlint-disable-next-line typescript/unbound-method -- the guard passes `this` on
  net.Socket.prototype.connect = guard(net.Socket.prototype.connect, () => process.env.LOOPBACK_EXCEPTION);
}

// git opens its own sockets. A proxy setting that it cannot parse stops it before it connects anywhere.
for (const name of ['http_proxy', 'https_proxy']) process.env[name] = 'refused://loopback-only';
process.env.no_proxy = 'localhost,127.0.0.1,::1';
