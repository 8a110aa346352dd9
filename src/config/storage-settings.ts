import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { z } from 'zod';
import { type Network, readNetwork } from './network.js';
import type { Variables } from './variables.js';

export interface StorageSettings {
  /** Undefined for a private Redis in the data folder. */
  redisUrl: string | undefined;
  dataDir: string;
  network?: Network;
}

export function readStorageSettings(variables: Variables): StorageSettings {
  return {
    redisUrl: variables.parsed(
      'REDIS_URL',
      z.url({ protocol: /^rediss?$/ }),
      'an address such as redis://localhost:6379',
    ),
    dataDir: readDataDir(variables),
    network: readNetwork(variables),
  };
}

export function readDataDir(variables: Variables): string {
  return resolve(variables.path('DIFFJURY_DATA_DIR') ?? envPaths('diffjury', { suffix: '' }).data);
}
