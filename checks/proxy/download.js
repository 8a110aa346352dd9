// Stands for `npx` or `uvx`: a server that must get something from the network before it can start.
import '../../test/stand-ins/loopback-only.js';
import { fetch, ProxyAgent } from 'undici';

await fetch(process.argv.pop(), { dispatcher: new ProxyAgent(process.env.HTTPS_PROXY) });
await import('../../test/agent/mcp/stdio-server.js');
