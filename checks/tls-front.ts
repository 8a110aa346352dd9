import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { createServer, type TLSSocket } from 'node:tls';
import { execa } from 'execa';

/** A private certificate authority, and the certificate that it has given `localhost`. */
export interface Authority {
  /** A value for NODE_EXTRA_CA_CERTS. */
  path: string;
  key: Buffer;
  cert: Buffer;
}

export async function createAuthority(cwd: string): Promise<Authority> {
  const issue = (name: string, ...more: string[]): Promise<unknown> => {
    const request = `req -x509 -days 1 -nodes -newkey rsa:2048 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
    return execa('openssl', [...request.split(' '), ...more], { cwd });
  };
  await issue('authority');
  await issue(
    'localhost',
    ...'-CA authority.pem -CAkey authority.key'.split(' '),
    ...'-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE'.split(' '),
  );
  return {
    path: join(cwd, 'authority.pem'),
    key: await readFile(join(cwd, 'localhost.key')),
    cert: await readFile(join(cwd, 'localhost.pem')),
  };
}

/** Ends TLS, and passes each connection that it admits on to a server on loopback. */
export class TlsFront {
  admitted = 0;
  refused = 0;
  port = 0;
  private readonly open = new Map<TLSSocket, Socket>();

  private constructor(
    /** Where new connections go. Those that are open stay where they are. */
    public target: string,
  ) {}

  static async start(
    { key, cert }: Authority,
    target: string,
    admits: (client: TLSSocket) => boolean,
  ): Promise<TlsFront> {
    const front = new TlsFront(target);
    const server = createServer({ key, cert }, (client) => front.accept(client, admits(client)));
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    front.port = (server.address() as AddressInfo).port;
    return front;
  }

  /** The target's address, by way of this front. */
  get url(): string {
    const { protocol, pathname } = new URL(this.target);
    return `${protocol.replace(':', 's:')}//localhost:${this.port}${pathname.replace(/\/$/, '')}`;
  }

  /** The open connections carry nothing more, and are not closed, as when a machine has lost its power. */
  silence(): void {
    for (const [client, server] of this.open) {
      client.unpipe().resume();
      server.unpipe().removeAllListeners('close');
    }
  }

  private accept(client: TLSSocket, isAdmitted: boolean): void {
    client.unref().on('error', () => undefined);
    this[isAdmitted ? 'admitted' : 'refused']++;
    if (!isAdmitted) return void client.destroy();
    const server = connect(Number(new URL(this.target).port), '127.0.0.1').unref();
    this.open.set(client, server);
    server.on('error', () => undefined).on('close', () => client.end());
    client.on('close', () => {
      this.open.delete(client);
      server.destroy();
    });
    client.pipe(server).pipe(client);
  }
}
