// The published JSON Schemas, generated from the schemas that our own types come from.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { requestSchema } from '../src-main/cli/companion/protocol.ts';
import { responseSchema } from '../src-main/cli/companion/response.ts';
import * as output from '../src-main/cli/json/schemas.ts';
import { manifestSchema } from '../src-main/core/sources/manifest/schema.ts';

const SCHEMAS: Record<string, z.core.$ZodType> = {
  setup: manifestSchema,
  report: output.doctorOutput,
  'companion-request': requestSchema,
  'companion-response': responseSchema,
  agents: output.agentsOutput,
  servers: output.serversOutput,
  projects: output.projectsOutput,
  search: output.searchOutput,
  changes: output.changesOutput,
  'changes-v2': output.changesV2Output,
  cleared: output.clearedOutput,
  'sign-in': output.signInOutput,
  tools: output.toolsOutput,
  keys: output.keysOutput,
  unused: output.unusedOutput,
  history: output.historyOutput,
  render: output.renderOutput,
  error: output.errorOutput,
};

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** Programs read the manifest schema's `properties`, so the fields of every version are repeated at the top level. */
function withAllFields(schema: JsonSchema): JsonSchema {
  const fields = Object.assign({}, ...(schema.anyOf ?? []).map(({ properties }) => properties));
  return { ...schema, type: 'object', properties: { ...fields, version: { enum: [1, 2] } } };
}

/** Generated as input schemas, so that objects allow fields from a later release unless they are strict on purpose. */
export function schemaFiles(): [path: string, text: string][] {
  return Object.entries(SCHEMAS).map(([name, schema]) => {
    const json = z.toJSONSchema(schema, { target: 'draft-2020-12', io: 'input' });
    return [
      fileURLToPath(new URL(`../resources/schemas/${name}.json`, import.meta.url)),
      `${JSON.stringify(name === 'setup' ? withAllFields(json) : json, null, 2)}\n`,
    ];
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  for (const [path, text] of schemaFiles()) writeFileSync(path, text);
