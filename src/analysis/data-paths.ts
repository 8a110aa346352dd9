const PROGRAM =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kts?|scala|cs|swift|dart|exs?|erl|lua|pl|sh|mm?|[ch](?:c|h|pp|xx)?)$/i;

export function isProgramPath(path: string): boolean {
  return PROGRAM.test(path);
}

const TRANSLATION_FORMAT = /\.(?:pot?|mo|xlf|xliff|xtb|arb|strings|stringsdict|xcstrings)$/i;
const LOCALE_FOLDER = /(?:^|\/)(?:_?locales?|i18n|l10n|langs?|translations?|locali[sz]ations?|\w+\.lproj)\//i;
const MESSAGE_FORMAT = /\.(?:json5?|ya?ml|toml|properties|xml|ini|csv|ftl|resx)$/i;
const REGION = String.raw`[-_](?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3})`;
/** Two-letter names such as `db.ts` and `ui.ts` are common in code, so only real languages count. */
const LANGUAGE = `(?:ar|bg|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|nb|nl|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|uk|vi|zh|[a-z]{2}(?=${REGION}))(?:${REGION}|-[a-z]{2})?`;
const NAMED_FOR_LANGUAGE = new RegExp(String.raw`/${LANGUAGE}(?:/[^/]+)?\.(?:[jt]s|php)$`);
const MESSAGE_BUNDLE = new RegExp(
  String.raw`(?:^|/)(?:[Mm]essages(?:_\w+)?\.properties|messages/${LANGUAGE}\.json|values[\w+-]*/strings\.xml)$|_${LANGUAGE}\.properties$|\.${LANGUAGE}\.resx$`,
);

/** Whether a file holds translated text. The code that loads it is not a locale. */
export function isLocalePath(path: string): boolean {
  if (TRANSLATION_FORMAT.test(path) || MESSAGE_BUNDLE.test(path)) return true;
  return LOCALE_FOLDER.test(path) && (MESSAGE_FORMAT.test(path) || NAMED_FOR_LANGUAGE.test(path));
}

const RECORDING = /\.(?:snap|snapshot|ambr|golden|har)$|\.(?:approved|verified)\.\w+$/i;
const DATA_FOLDER = /(?:^|\/)(?:test[-_]?(?:data|fixtures)|__(?:fixtures|snapshots)__)\//i;
const FIXTURE_FOLDER = /(?:^|\/)(?:fixtures?|(?:vcr_)?cassettes)\//i;
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|e2e)\//i;
const TEST_DATA_FOLDER = /\/(?:data|resources|snapshots?|goldens?|baselines?|expected)\//i;
const DATA_FORMAT = /\.(?:jsonl?|ndjson|[ct]sv|xml|txt|out|stdout|stderr|eml)$/i;
const SETTINGS = /(?:^|\/)(?:package|[jt]sconfig|composer|requirements|cmakelists|phpunit|pom)\b[^/]*$/i;
const TEST_NAME = /(?:[._-](?:test|spec)|[a-z]Tests?|(?:^|\/)(?:test_[^/]*|conftest))\.\w+$/;

/** Whether a file is a test's input or recorded output, as opposed to a test or its helper. */
export function isFixturePath(path: string): boolean {
  if (RECORDING.test(path) || DATA_FOLDER.test(path)) return true;
  const inTests = TEST_FOLDER.test(path);
  // Outside tests, source in a `fixtures` folder may well be the product.
  if (PROGRAM.test(path)) return inTests && FIXTURE_FOLDER.test(path) && !TEST_NAME.test(path);
  if (FIXTURE_FOLDER.test(path)) return true;
  return inTests && (TEST_DATA_FOLDER.test(path) || (DATA_FORMAT.test(path) && !SETTINGS.test(path)));
}
