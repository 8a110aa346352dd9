import { z } from 'zod';
import { type EngineSettings, HOW_TO_NAME_A_MODEL, readEngineSettings } from '../config/engine-settings.js';
import { readStorageSettings, type StorageSettings } from '../config/storage-settings.js';
import type { Variables } from '../config/variables.js';
import { choice } from '../config/yaml-file.js';

export type Role = 'all' | 'web' | 'worker';

export interface TracingSettings {
  endpoint: string;
  headers: Record<string, string>;
}

/** All that `serve` needs but its hosts. */
export interface ServiceSettings extends StorageSettings, EngineSettings {
  role: Role;
  host: string;
  /** Undefined for a worker that does not listen. */
  port: number | undefined;
  proxyUrl: string | undefined;
  pollMs: number;
  dashboardToken: string | undefined;
  logLevel: string;
  tracing: TracingSettings | undefined;
}

const DEFAULT_PORT = 3000;
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

export function readServiceSettings(variables: Variables, role: Role, wantsModel: boolean): ServiceSettings {
  const storage = readStorageSettings(variables);
  const engine = readEngineSettings(variables, wantsModel);
  if (wantsModel && !engine.endpoint) {
    variables.complain(
      `No model is configured. ${engine.modelHint ?? HOW_TO_NAME_A_MODEL} Or pass --no-model to run the analyzers alone.`,
    );
  }
  if (role !== 'all' && !variables.optional('REDIS_URL'))
    variables.complain(`REDIS_URL is not set. --role ${role} needs a Redis that all processes share.`);

  const port = (name: string): number | undefined =>
    variables.parsed(name, z.coerce.number().int().min(0).max(65_535), 'a port number');
  const pollSeconds = variables.parsed(
    'DIFFJURY_POLL_SECONDS',
    z.coerce.number().positive().max(86_400),
    'a number of seconds, up to 86400',
  );
  return {
    ...storage,
    ...engine,
    role,
    host: variables.optional('HOST') ?? 'localhost',
    port: role === 'worker' ? port('DIFFJURY_WORKER_PORT') : (port('PORT') ?? DEFAULT_PORT),
    proxyUrl: variables.httpUrl('WEBHOOK_PROXY_URL', 'https://smee.io/abc123'),
    pollMs: (pollSeconds ?? 60) * 1000,
    dashboardToken: variables.optional('DIFFJURY_DASHBOARD_TOKEN'),
    logLevel: variables.parsed('LOG_LEVEL', choice(LOG_LEVELS), `one of ${LOG_LEVELS.join(', ')}`) ?? 'info',
    tracing: readTracing(variables),
  };
}

function readTracing(variables: Variables): TracingSettings | undefined {
  const root = variables.httpUrl('OTEL_EXPORTER_OTLP_ENDPOINT', 'http://localhost:4318');
  const pairs = (variables.optional('OTEL_EXPORTER_OTLP_HEADERS') ?? '').replaceAll('+', '%2B').split(',');
  const headers = Object.fromEntries(new URLSearchParams(pairs.map((pair) => pair.trim()).join('&')));
  return root ? { endpoint: `${root}/v1/traces`, headers } : undefined;
}
