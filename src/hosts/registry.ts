import type { Variables } from '../config/variables.js';
import type { ConnectHost } from '../pull/ports/host.js';
import type { HostDefinition } from './definition.js';
import { GITEA } from './gitea/definition.js';
import { GITHUB } from './github/definition.js';
import { GITLAB } from './gitlab/definition.js';

export const HOSTS: readonly HostDefinition[] = [GITHUB, GITLAB, GITEA];

/** The hosts that the variables ask the service to serve. */
export function readServedHosts(variables: Variables): { name: string; connect: ConnectHost }[] {
  return HOSTS.flatMap((definition) => {
    const connect = definition.readService(variables);
    return connect ? [{ name: definition.name, connect }] : [];
  });
}

/** A token alone is enough to review by address, so a missing webhook secret is no error. */
export function listUnservedHosts(variables: Variables): string[] {
  return HOSTS.flatMap(({ name, tokenVariable, secretVariable }) =>
    secretVariable && variables.optional(tokenVariable) && !variables.optional(secretVariable)
      ? `${tokenVariable} is set, but ${name} is not served until ${secretVariable} is set too.`
      : [],
  );
}
