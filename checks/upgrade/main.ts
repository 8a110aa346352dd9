// Replaces the released service and Action with this checkout's, in the middle of their work.
import '../../test/stand-ins/loopback-only.js';
import { join } from 'node:path';
import { Deployment } from '../../test/support/deployment.js';
import { findsPlanted } from '../../test/support/planted.js';
import { checkAction } from './action.js';
import { checkNewService } from './new-service.js';
import { runAndKill } from './old-service.js';
import { getRelease } from './release.js';

const release = await getRelease();
try {
  const app = await Deployment.create({ script: findsPlanted, settings: { DIFFJURY_POLL_SECONDS: '0.5' } });
  try {
    await checkNewService(app, await runAndKill(app, join(release.folder, 'dist/cli/main.js')));
    await checkAction(app, release.folder);
  } finally {
    await app.stop();
  }
} finally {
  await release.remove();
}
