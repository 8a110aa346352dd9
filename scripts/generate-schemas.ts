// Rewrites schemas/ from the zod schemas: npm run schemas
import { writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';
import { buildJsonSchema, SCHEMA_FILES } from '../src/api/json-schemas.js';

for (const file of SCHEMA_FILES) {
  const filepath = fileURLToPath(new URL(`../schemas/${file}`, import.meta.url));
  const options = { ...(await resolveConfig(filepath)), filepath };
  await writeFile(filepath, await format(JSON.stringify(buildJsonSchema(file)), options));
}
