import { z } from 'zod';
import { operatorConfigSchema } from '../config/operator.js';
import { repositoryConfigSchema } from '../config/repository.js';
import { reportSchema } from './report-schema.js';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const SOURCES = {
  'repository.schema.json': { title: 'diffjury repository file', schema: repositoryConfigSchema },
  'operator.schema.json': { title: 'diffjury operator file', schema: operatorConfigSchema },
  'report.schema.json': { title: 'diffjury report', schema: reportSchema },
};

export type SchemaFile = keyof typeof SOURCES;
export const SCHEMA_FILES = Object.keys(SOURCES) as SchemaFile[];

/** What a file in `schemas/` holds. Draft 7 is the newest that every YAML editor reads in full. */
export function buildJsonSchema(file: SchemaFile): JsonSchema {
  const { title, schema } = SOURCES[file];
  return { title, ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7', override: restore }) };
}

/** Puts back what zod cannot see through a preprocessor: a default, and the short ways to write a value. */
function restore({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: JsonSchema }): void {
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
  if (!(zodSchema instanceof z.ZodPipe)) return;

  const { type, items } = jsonSchema;
  if (type === 'array') {
    // One item may stand for a list of it.
    jsonSchema.anyOf = [{ type, items }, items as JsonSchema];
    delete jsonSchema.type;
    delete jsonSchema.items;
  } else if (type === 'object' && z.safeParse(zodSchema, 'some text').success) {
    Object.assign(jsonSchema, { type: ['object', 'string'] });
  }
}
