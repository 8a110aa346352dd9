// The built command, without the unusable proxy that the loopback guard sets for git. The guard on sockets stays,
// and the proxy of this check leads nowhere but to its own servers.
for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) delete process.env[name];
await import('../../dist/cli/main.js');
