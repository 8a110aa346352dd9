import { expect, test } from '@jest/globals';
import { isFixturePath, isLocalePath } from '../../src/analysis/data-paths.js';

const classify = (path: string): boolean[] => [isLocalePath(path), isFixturePath(path)];

test.each([
  'config/locales/client.pt_BR.yml',
  'public/locales/de/common.json',
  'po/fr.po',
  'src/i18n/zh-CN.ts',
  'resources/lang/en/auth.php',
  'theme/messages/messages_lt.properties',
  'app/res/values-de/strings.xml',
  'Shop/Labels.fr-CA.resx',
  'messages/en.json',
])('%s is a locale', (path) => {
  expect(classify(path)).toEqual([true, false]);
});

test.each([
  'spec/fixtures/orders.yml',
  'shop/fixtures/users.json',
  'test/fixtures/project/index.js',
  'parser/testdata/broken.go',
  'src/__snapshots__/cart.test.ts.snap',
  'src/test/resources/realm.yaml',
  'tests/ui/borrow.stderr',
])('%s is a fixture', (path) => {
  expect(classify(path)).toEqual([false, true]);
});

test.each([
  'src/i18n/index.ts',
  'src/i18n/db.ts',
  'src/locale/SDL_locale.c',
  'src/main/java/lang/Parser.java',
  'templates/login.ftl',
  'config/app_db.properties',
  'test/orders.test.ts',
  'test/helpers/server.ts',
  'test/data/loader.py',
  'test/fixtures/load.test.ts',
  'tests/fixtures/conftest.py',
  'src/fixtures/schedule.ts',
  'src/snapshots/settings.json',
  'test/CMakeLists.txt',
  'test/tsconfig.json',
  'e2e/docker-compose.yml',
])('%s is neither', (path) => {
  expect(classify(path)).toEqual([false, false]);
});
