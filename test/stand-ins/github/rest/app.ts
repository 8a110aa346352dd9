import { ApiError, found } from '../api-error.js';
import { allows } from '../credentials.js';
import type { Delivery } from '../deliveries.js';
import { installationJson, repositoryJson } from '../payloads.js';
import type { Permissions, Site } from '../site.js';
import { link, paged, pageSize } from './paging.js';
import { created, type Call, type Routes } from './route.js';

export const appRoutes: Routes = {
  'apps/get-authenticated': { caller: 'app', handle: ({ site }) => Response.json(appJson(site)) },
  'apps/create-from-manifest': { caller: 'anyone', handle: convertManifest },
  'apps/create-installation-access-token': { caller: 'app', handle: createToken },
  'apps/list-webhook-deliveries': { caller: 'app', handle: listDeliveries },

  'apps/list-installations': {
    caller: 'app',
    handle: (call) =>
      paged(call, installationIds(call.site), (ids) => ids.map((id) => installationJson(call.site, id))),
  },

  'apps/get-repo-installation': {
    caller: 'app',
    handle: ({ site, params }) => {
      const repository = site.findRepository(`${params.owner}/${params.repo}`);
      return Response.json(
        installationJson(site, found(repository?.installed ? repository.installationId : undefined)),
      );
    },
  },

  'apps/list-repos-accessible-to-installation': {
    caller: 'token',
    handle: (call) => {
      const all = call.site.repositories.filter((repository) => call.actor.sees(repository));
      return paged(call, all, (page) => ({
        total_count: all.length,
        repositories: page.map(repositoryJson),
      }));
    },
  },

  'apps/redeliver-webhook-delivery': {
    caller: 'app',
    handle: ({ deliveries, params }) => {
      const { event } = found(deliveries.attempts.find(({ id }) => String(id) === params.delivery_id));
      void deliveries.send(event);
      return Response.json({}, { status: 202 });
    },
  },
};

function installationIds(site: Site): number[] {
  return [
    ...new Set(site.repositories.filter(({ installed }) => installed).map((each) => each.installationId)),
  ];
}

function appJson(site: Site): object {
  return {
    id: site.appId,
    slug: site.appSlug,
    name: site.appSlug,
    client_id: `Iv23li${site.appId}`,
    owner: site.organization('acme'),
    html_url: `${site.webUrl}/apps/${site.appSlug}`,
    permissions: site.permissions,
    events: site.events,
    installations_count: installationIds(site).length,
  };
}

/** Any code is good, once. */
function convertManifest({ site, credentials, deliveries, traffic, params }: Call): Response {
  const path = `/app-manifests/${params.code}/conversions`;
  if (traffic.requests.some((earlier) => earlier.path === path && earlier.status === 201)) {
    throw new ApiError(404, 'Not Found');
  }
  const secrets = { pem: credentials.privateKey, webhook_secret: deliveries.secret, client_secret: 'unused' };
  return created({ ...appJson(site), ...secrets });
}

function createToken({ site, credentials, params, body }: Call): Response {
  const installationId = Number(params.installation_id);
  const installed = site.installedRepositories(installationId);
  if (installed.length === 0) throw new ApiError(404, 'Not Found');
  const asked = (body ?? {}) as {
    repositories?: string[];
    repository_ids?: number[];
    permissions?: Permissions;
  };

  const named = [...(asked.repositories ?? []), ...(asked.repository_ids ?? [])].map((key) => {
    const repository = installed.find(({ id, name }) => key === id || key === name);
    if (repository) return repository;
    throw new ApiError(
      422,
      'There is at least one repository that does not exist or is not accessible to the parent installation.',
    );
  });
  if (
    Object.entries(asked.permissions ?? {}).some(
      ([name, access]) => access && !allows(site.permissions, name, access),
    )
  ) {
    throw new ApiError(422, 'The permissions requested are not granted to this installation.');
  }
  const repositories = named.length > 0 ? named : undefined;
  return created({
    ...credentials.issueForInstallation(installationId, { repositories, permissions: asked.permissions }),
    permissions: asked.permissions ?? site.permissions,
    repository_selection: 'selected',
    repositories: repositories?.map(repositoryJson),
  });
}

function listDeliveries(call: Call): Response {
  const { cursor, status } = call.query;
  const rest = call.deliveries.attempts
    .filter((each) => !cursor || each.id <= BigInt(cursor))
    .filter((each) => !status || succeeded(each) === (status === 'success'))
    .reverse();
  const next = rest[pageSize(call)];
  const headers = {
    'content-type': 'application/json',
    ...(next && { link: link(call, 'next', 'cursor', next.id) }),
  };
  return new Response(`[${rest.slice(0, pageSize(call)).map(deliveryText).join()}]`, { headers });
}

function succeeded({ status }: Delivery): boolean {
  return status >= 200 && status < 400;
}

/** JSON.stringify cannot write a bigint. */
function deliveryText(delivery: Delivery): string {
  const { event, status } = delivery;
  const payload = event.payload as {
    action?: string;
    installation?: { id: number };
    repository?: { id: number };
  };
  const failure = status === 0 ? 'failed to connect to host' : `Invalid HTTP Response: ${status}`;
  const fields = JSON.stringify({
    guid: event.id,
    delivered_at: delivery.deliveredAt,
    redelivery: delivery.redelivery,
    duration: delivery.seconds,
    status: succeeded(delivery) ? 'OK' : failure,
    status_code: status,
    event: event.name,
    action: payload.action ?? null,
    installation_id: payload.installation?.id ?? null,
    repository_id: payload.repository?.id ?? null,
  });
  return `{"id":${delivery.id},${fields.slice(1)}`;
}
