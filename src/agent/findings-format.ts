import type { AnswerFormat, JsonSchema } from '../domain/agent.js';
import { type Claim, SEVERITIES } from '../domain/finding.js';
import { parseLooseJson } from './loose-json.js';
import { looksLikeFinding, namesSeriousFinding, readFinding } from './read-finding.js';

export interface ReviewerAnswer {
  claims: Claim[];
  /** Each finding that could not be read: why not, and its text. */
  unreadable: { problem: string; written: string }[];
}

/** A schema for structured output, which wants every key required and nothing else allowed. */
export function strictObject(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

const LIST_KEY = /(?:findings|issues|problems|bugs|defects|vulnerabilities)$/i;
const STRING = { type: 'string' };
const OPTIONAL_STRING = { type: ['string', 'null'] };

// One schema for all reviewers, since it precedes the cached prefix. Models write keys in this order, so
// the evidence comes before the judgement.
const SCHEMA = strictObject({
  findings: {
    type: 'array',
    items: strictObject({
      file_path: STRING,
      quote: OPTIONAL_STRING,
      line_start: { type: 'integer' },
      line_end: { type: ['integer', 'null'] },
      description: STRING,
      title: OPTIONAL_STRING,
      category: STRING,
      rule: OPTIONAL_STRING,
      severity: { type: 'string', enum: SEVERITIES },
      confidence: { type: 'number' },
      suggestion: STRING,
      replacement: OPTIONAL_STRING,
    }),
  },
});

export function findingsFormat({
  name,
  categories,
}: {
  name: string;
  categories: readonly [string, ...string[]];
}): AnswerFormat<ReviewerAnswer> {
  const readValues = (values: readonly unknown[]): ReviewerAnswer => {
    const lists = values.flatMap((value) => listFindings(value));
    if (lists.length === 0) throw new Error('expected {"findings": [...]}');
    const answer: ReviewerAnswer = { claims: [], unreadable: [] };
    for (const [index, item] of lists.flat().entries()) {
      const read = readFinding(item);
      if ('problem' in read)
        answer.unreadable.push({
          problem: `finding ${index + 1} (${read.problem})`,
          written: JSON.stringify(item),
        });
      else {
        const category = categories.find((allowed) => allowed === read.category) ?? categories[0];
        answer.claims.push({ ...read, category, source: name });
      }
    }
    return answer;
  };
  return {
    name: 'findings',
    schema: SCHEMA,
    read: (json) => readValues([json]),
    // A piece with none of our words in it is code that the prose around the answer quotes.
    readAll(pieces, prose) {
      const answer = readValues(
        pieces
          .filter((piece) => /findings|severity|description|message|file_?path|^\[\]$/i.test(piece))
          .map(parseLooseJson),
      );
      if (answer.claims.length === 0 && namesSeriousFinding(prose))
        throw new Error('it names a serious finding outside the JSON');
      return answer;
    },
  };
}

/** The lists of findings in a value, under whatever keys the model has put them. */
function listFindings(value: unknown, key = 'findings'): unknown[][] {
  if (Array.isArray(value)) return LIST_KEY.test(key) || value.some(looksLikeFinding) ? [value] : [];
  if (/^(?:error|refusal)$/i.test(key) && value && value !== 'none')
    throw new Error('it reports an error in place of a review');
  if (looksLikeFinding(value)) return [[value]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([inner, each]) => listFindings(each, inner));
}
