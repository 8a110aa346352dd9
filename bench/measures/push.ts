import { sum } from '../../src/domain/collections.js';
import { findsPlanted } from '../../test/support/planted.js';
import { codebase, demandReviewed, fileText, openChange, pathOf, withDeployment } from './codebase.js';
import type { Row } from './row.js';

const FILES = 50;

export function push(): Promise<Row[]> {
  return withDeployment(findsPlanted, {}, async (app) => {
    const tokensSince = (): number =>
      sum(app.model.calls.splice(0).map(({ usage }) => (usage?.input ?? 0) + (usage?.output ?? 0)));
    await app.serve();
    const pull = await openChange(await app.newRepository(codebase(2 * FILES)), FILES, 1, 'major');
    await app.send(pull.event('opened'));
    const first = tokensSince();
    await pull.push({ [pathOf(7)]: fileText(7, 2) });
    await app.send(pull.event('synchronize'));
    demandReviewed([pull]);
    const pushed = tokensSince();
    await pull.repository.commitToDefault({ [pathOf(FILES + 7)]: fileText(FILES + 7, 2) });
    const rebased = await pull.rebase();
    await app.send(pull.event('synchronize'));
    demandReviewed([pull]);
    if (!pull.summaries()[0]?.body.includes(rebased.slice(0, 7)))
      throw new Error('The rebase was not reviewed.');
    const measure = `Tokens of a one-file push, over the first review of ${FILES} files`;
    return [
      { measure, value: (100 * pushed) / first, unit: '%', most: 10 },
      { measure: 'Model calls for a rebase', value: app.model.calls.length, unit: '', most: 0 },
    ];
  });
}
