import { z } from 'zod';
import type { Skill } from '../../config/default-branch-files.js';
import { type JsonSchema, type Tool, ToolError } from '../../domain/agent.js';
import type { FileChange } from '../../domain/file-change.js';
import type { Claim } from '../../domain/finding.js';
import type { ReadableComparison } from '../../domain/snapshot.js';
import type { SymbolGraph } from '../../domain/symbols.js';

/** What the tools of one review may look at. */
export interface ToolSubject {
  comparison: ReadableComparison;
  files: ReadonlyMap<string, FileChange>;
  skills: readonly Skill[];
  symbols: SymbolGraph;
  analyze: (file: FileChange) => Promise<Claim[]>;
}

/** Gives the tool for one review. All reviews share its schema, which is slow to build. */
export type ToolDefinition<Subject = ToolSubject> = (subject: Subject) => Tool;

/** A tool whose input is checked against `shape`. Models often send null for what they mean to leave out. */
export function defineTool<Shape extends z.ZodRawShape, Subject = ToolSubject>(
  name: string,
  description: string,
  shape: Shape,
  call: (input: z.output<z.ZodObject<Shape>>, subject: Subject) => Promise<string> | string,
): ToolDefinition<Subject> {
  const schema = z.object(shape);
  let parameters: JsonSchema | undefined;
  return (subject) => ({
    name,
    description,
    parameters: (parameters ??= toParameters(schema)),
    async call(input) {
      const given =
        typeof input === 'object' && input ? Object.entries(input).filter(([, value]) => value !== null) : [];
      const result = schema.safeParse(Object.fromEntries(given));
      if (!result.success)
        throw new ToolError(`${z.prettifyError(result.error)}\nMend the arguments and call again.`);
      return call(result.data, subject);
    },
  });
}

function toParameters(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...parameters } = z.toJSONSchema(schema, {
    io: 'input',
    override: ({ jsonSchema }) => delete jsonSchema.maximum,
  });
  return parameters;
}
