// Opens replay's page in Chromium. With a folder as its argument, it also saves pictures of it there.
import '../test/stand-ins/loopback-only.js';
import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runCli } from '../src/cli/program.js';
import { FAULTY_LINE, modelSettings, OFF_BY_ONE, spotsTheFault } from '../test/api/shop.js';
import { runHere } from '../test/one-shot/shell.js';
import { createShopHistory, MARKUP } from '../test/replay/shop-history.js';
import { ModelStandIn } from '../test/stand-ins/model/index.js';
import { launch, SCREENS } from './chromium.js';

const PICTURES = process.argv[2];
const BRANCH = '<b>main</b>';
const FINDING = {
  ...OFF_BY_ONE,
  title: `Title ${MARKUP}`,
  description: `Description ${MARKUP} ${'long'.repeat(80)}`,
  suggestion: `Suggestion ${MARKUP}`,
};

const browser = await launch();
const { repository } = await createShopHistory();
const model = await ModelStandIn.start((call) =>
  call.role === 'correctness' && call.text.includes(FAULTY_LINE)
    ? { findings: [FINDING] }
    : spotsTheFault(call),
);
try {
  await repository.commit({ '<img src=x>.js': 'export const tag = "</pre><hr>";\n' }, 'Add \u202ea tag');
  await repository.commit({ '<img src=x>.js': 'export const tag = "p";\n' }, 'Fix the tag');
  await repository.git('branch', BRANCH);
  const folder = join(repository.dir, '.git');
  const { stdout, stderr, exitCode } = await runHere(
    (context) =>
      runCli(['replay', '--repo', repository.dir, '--branch', BRANCH, '--format', 'html'], context),
    { ...modelSettings(model.url), DIFFJURY_DATA_DIR: folder },
  );
  assert.equal(exitCode, 0, stderr);
  const url = pathToFileURL(join(folder, 'replay.html'));
  await writeFile(url, stdout);

  for (const [name, screen] of Object.entries(SCREENS)) {
    const page = await browser.newPage(screen);
    const complaints: string[] = [];
    page.on('console', (message) => void complaints.push(message.text()));
    page.on('dialog', (dialog) => void complaints.push(dialog.message()));
    page.on('request', (request) => {
      if (request.url() !== url.href) complaints.push(request.url());
    });
    await page.goto(url.href);

    const text = await page.locator('main').innerText();
    const { title, description, suggestion } = FINDING;
    const typed = [`Count by index ${MARKUP}`, BRANCH, '<img src=x>.js', 'envío "gratis".js', 'i < prices'];
    for (const each of [
      'Of 3 changes that later needed a fix, 1 had',
      title,
      description,
      suggestion,
      ...typed,
    ])
      assert.ok(text.includes(each), `The page does not show ${each}`);
    assert.ok(!text.includes('\u202e'), 'A title can turn the text around');
    assert.equal(await page.locator('img, script, b, hr').count(), 0, 'It has markup that it should not');
    assert.ok(await page.evaluate('document.documentElement.scrollWidth <= innerWidth'), 'It is too wide');

    for (let left = await page.locator('summary').count(); left > 0; left--) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    assert.ok(await page.locator('li').first().isVisible(), 'The keyboard does not open the list');
    assert.deepEqual(complaints, []);
    if (PICTURES) await page.screenshot({ path: join(PICTURES, `replay-${name}.png`), fullPage: true });
    console.log(`ok  replay's page loads nothing, and users' text stays text (${name})`);
  }
} finally {
  await Promise.all([browser.close(), model.stop(), repository.remove()]);
}
