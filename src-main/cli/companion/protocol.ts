// Version 1 of the detect-harness companion protocol. Its wrappers reject ids that they do not know.
import * as z from 'zod';
import { RESERVED_NAMES, SERVER_NAME } from '../../core/operations/index.ts';

export const HARNESS_IDS = [
  'claude-desktop',
  'claude-code',
  'cursor',
  'codex',
  'gemini-cli',
  'windsurf',
  'zed',
  'cline',
  'zoo-code',
  'amazon-q',
  'continue',
  'opencode',
  'vscode',
] as const;

const harnessId = z.enum([...HARNESS_IDS, 'roo-code']);
const desired = z.enum(['present', 'absent']);
const withoutNul = z.string().regex(/^[^\0]*$/);

const server = z.strictObject({
  name: z
    .string()
    .regex(SERVER_NAME)
    .meta({ not: { enum: RESERVED_NAMES } }),
  command: withoutNul.regex(/\S/),
  args: z.array(withoutNul).optional(),
  env: z.record(z.string().regex(/^[^=\0]+$/), withoutNul).optional(),
});

const harnesses = z.array(harnessId).min(1).meta({ uniqueItems: true });

const anyRequest = z.strictObject({
  version: z.literal(1),
  server: server.optional(),
  harness: harnessId.optional(),
  harnesses: harnesses.optional(),
  desired: desired.optional(),
  conflictPolicy: z.enum(['error', 'replace']).optional(),
  scope: z.strictObject({ mode: z.literal('project'), dir: z.string().regex(/\S/) }).optional(),
  dryRun: z.boolean().optional(),
});

export const requestSchema = z.discriminatedUnion('operation', [
  anyRequest.extend({ operation: z.literal('detect') }),
  anyRequest.extend({ operation: z.literal('render'), server, harness: harnessId }),
  anyRequest.extend({ operation: z.literal('update'), server, harnesses, desired }),
]);

const scoped = { scope: z.literal('project').optional(), scopeDir: z.string().optional() };

const detection = z.object({
  id: harnessId,
  name: z.string(),
  reloadHint: z.string(),
  project: z
    .strictObject({
      path: z.string(),
      reloadHint: z.string(),
      lifecycle: z.string(),
      shareable: z.boolean(),
      trustGate: z.boolean(),
    })
    .optional(),
  state: z.enum(['present', 'absent', 'unavailable']),
  evidence: z.array(z.string()).optional(),
  reason: z.string().optional(),
  configPath: z.string().optional(),
  configError: z.string().optional(),
  ...scoped,
});

const outcome = z.object({
  harnessId,
  name: z.string(),
  path: z.string().optional(),
  desired,
  action: z.enum(['add', 'update', 'remove']).optional(),
  reason: z.string().optional(),
  ...scoped,
});

const change = outcome.extend({ state: z.enum(['ready', 'noop', 'conflict', 'unavailable']) });
const result = outcome.extend({ state: z.enum(['applied', 'noop', 'skipped', 'conflict', 'failed']) });
const success = z.strictObject({ version: z.literal(1), ok: z.literal(true) });

export const responseSchema = z.union([
  success.extend({ detections: z.array(detection) }),
  success.extend({ config: z.string() }),
  success.extend({ changes: z.array(change), results: z.array(result).optional() }),
  z.strictObject({
    version: z.literal(1),
    ok: z.literal(false),
    error: z.strictObject({
      code: z.enum(['invalid_request', 'invalid_arguments', 'operation_failed']),
      message: z.string(),
    }),
  }),
]);

export type Request = z.infer<typeof requestSchema>;
export type Response = z.infer<typeof responseSchema>;
export type HarnessId = z.infer<typeof harnessId>;
export type HarnessDetection = z.infer<typeof detection>;
export type HarnessOutcome = z.infer<typeof outcome>;
