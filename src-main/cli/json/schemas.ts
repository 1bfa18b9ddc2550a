// The JSON that `--output json` prints. Commands import only the types, so that zod is not loaded to print.
import * as z from 'zod';
import {
  agentSchema,
  INTENTS,
  problemSchema as problem,
  reportSchema,
  serverSchema,
  testSchema,
  toolSchema,
} from '../../core/operations/index.ts';

const action = z.enum(['add', 'update', 'remove', 'repair', 'undo']);

export const agentsOutput = z.object({ schema: z.literal('patchbay.agents/v1'), agents: z.array(agentSchema) });

export const serversOutput = z.object({
  schema: z.literal('patchbay.servers/v1'),
  servers: z.array(
    serverSchema
      .omit({ tool_step: true, off_in: true })
      .extend({ toolStep: z.string().optional(), offIn: serverSchema.shape.off_in }),
  ),
  problems: z.array(problem).describe('Files that could not be read, whose servers are not listed.'),
});

export const projectsOutput = z.object({
  schema: z.literal('patchbay.projects/v1'),
  projects: z.array(
    z.object({
      path: z.string(),
      state: z.enum(['present', 'unreachable']),
      agents: z.array(z.string()).describe('The agents that have been used in it.'),
      servers: z.array(z.string()).describe('The names of its own servers.'),
      off: z.array(z.string()).describe('The names of the user’s servers that are switched off in it.'),
    }),
  ),
});

const found = z.object({
  name: z.string().describe('What `add` takes.'),
  title: z.string(),
  description: z.string(),
  publisher: z.string().describe('A domain or a GitHub user. In a registry, it need not be the product’s maker.'),
  maker: z.string().optional(),
  runs: z.enum(['hosted', 'local']).optional(),
  isDeprecated: z.boolean().optional(),
  problem: problem.optional().describe('Why it cannot be set up on this computer.'),
});

export const searchOutput = z.object({
  schema: z.literal('patchbay.search/v1'),
  list: z.array(found).describe('From Patchbay’s own list, the best first.'),
  registry: z.array(found).optional().describe('With --registry, if it answered.'),
  problems: z.array(problem).describe('Why the registry gave no results, or not all.'),
});

const versions = { current: z.string(), newest: z.string() };

/** A report, with a field that no saved report has. */
export const doctorOutput = reportSchema.extend({
  update: z
    .discriminatedUnion('state', [
      z.object({ state: z.literal('newer'), ...versions, url: z.string() }),
      z.object({ state: z.literal('up-to-date'), ...versions }),
      z.object({ state: z.literal('unknown'), problem }),
    ])
    .optional()
    .describe('Only in the output of a vendor’s `doctor --check-updates`.'),
});

const installs = z.array(
  z.object({
    id: z.string(),
    name: z.string(),
    version: z.string(),
    folder: z.string(),
    bytes: z.int(),
    data: z.array(z.string()),
    removed: z.boolean(),
  }),
);

export const changesOutput = z.object({
  schema: z.literal('patchbay.changes/v1'),
  intent: z.enum(['add', 'remove', 'repair', 'undo']),
  name: z.string(),
  project: z.string().optional(),
  history_id: z.string().optional().describe('Present when something was written.'),
  files: z.array(
    z.object({
      path: z.string(),
      agents: z.array(z.string()),
      why: z.string(),
      state: z.enum(['ready', 'noop', 'conflict', 'refused']),
      action: action.optional(),
      diff: z.string().optional().describe('Masked, for people to read.'),
      problem: problem.optional(),
      warnings: z.array(problem),
      snippet: z.string().optional(),
      servers: z.array(z.object({ name: z.string(), action: z.string() })),
      held_back: z.array(problem).describe('Why some of its servers are left as they are.'),
      skill: z.string().optional().describe('Set when the path is the folder of this skill.'),
    }),
  ),
  results: z.array(
    z.object({
      agent: z.string(),
      name: z.string(),
      state: z.enum(['applied', 'noop', 'skipped', 'conflict', 'failed']),
      action: action.optional(),
      problem: problem.optional(),
      next_step: z.string().optional(),
    }),
  ),
  warnings: z.array(problem),
  notes: z.array(z.string()),
  names: z.array(z.string()).describe('Every server that it is about.'),
  unreached: z.array(problem).describe('What was asked for and is in no file’s change.'),
  preparations: z
    .array(
      z.object({
        id: z.string(),
        kind: z.string().describe('runtime, check, package, bridge, bundle, folder, test or keychain.'),
        state: z.enum(['ready', 'done', 'declined']),
        title: z.string(),
        detail: z.string(),
        origin: z.string().optional(),
        launches: z.array(z.string()).optional(),
        calls: z.array(z.string()).optional(),
      }),
    )
    .describe('What is done before any file is written, in order.'),
  stopped: z
    .object({ step: z.string(), problem, cause: z.string().optional(), output: z.string().optional() })
    .optional()
    .describe('The preparation that failed. No file was written.'),
  checks: z
    .array(
      z.object({
        name: z.string().describe('The package, or the bundle whose libraries were checked.'),
        version: z.string().optional(),
        servers: z.array(z.string()),
        state: z.enum(['checked', 'not-checked', 'malware']),
        checked: z.number().describe('How many packages of its tree OSV answered for.'),
        left_out: z.number().describe('How many were not sent, for where they come from.'),
        malware: z.array(z.object({ name: z.string(), version: z.string(), ids: z.array(z.string()) })),
        deprecated: z.string().optional().describe('The publisher’s message. Absent means unknown.'),
        published: z.string().optional().describe('When this version was released. Absent means unknown.'),
        summary: z.string(),
      }),
    )
    .optional()
    .describe('What the check for known malware found, for each package.'),
  tests: z.array(testSchema).optional(),
  tool_changes: z
    .array(
      z.object({
        server: z.string(),
        added: z.array(toolSchema),
        removed: z.array(toolSchema),
        changed: z.array(z.object({ before: toolSchema, after: toolSchema, has_other_inputs: z.boolean() })),
      }),
    )
    .optional()
    .describe('For each server that got another version with other tools.'),
  installs: installs.optional().describe('Only from `remove --all` and `uninstall`: what no entry starts afterwards.'),
  history_cleared: z.boolean().optional(),
});

/** For `set`, `enable`, `disable`, `copy` and `upgrade`. */
export const changesV2Output = changesOutput.extend({
  schema: z.literal('patchbay.changes/v2'),
  intent: z.enum(INTENTS),
  versions: z
    .array(
      z.object({
        name: z.string().describe('The server.'),
        package: z.string(),
        kind: z.enum(['installed', 'pinned', 'unpinned']),
        agents: z.array(z.string()),
        version: z.string().optional(),
        origin: z.string().optional().describe('The registry that was asked.'),
        newest: z.string().optional(),
        newer: z.string().optional().describe('Present when the package is outdated.'),
        problem: problem.optional(),
      }),
    )
    .optional()
    .describe('Only from `upgrade`: each package or image, as it was before the change.'),
});

export const clearedOutput = z.object({
  schema: z.literal('patchbay.cleared/v1'),
  changes: z.int().describe('How many changes history had.'),
  cleared: z.boolean(),
});

export const signInOutput = z.object({
  schema: z.literal('patchbay.sign-in/v1'),
  name: z.string(),
  results: z.array(
    z.object({
      agent: z.string(),
      state: z.enum(['signed-in', 'already-signed-in', 'by-hand', 'failed', 'cancelled']),
      step: z.string().describe('What to do in the agent itself.'),
      problem: problem.optional(),
      cause: z.string().optional(),
      tools: z.array(z.string()).optional(),
    }),
  ),
});

export const toolsOutput = z.object({
  schema: z.literal('patchbay.tools/v1'),
  name: z.string(),
  tests: z.array(testSchema).describe('One for each agent’s entry.'),
});

export const keysOutput = z.object({
  schema: z.literal('patchbay.keys/v1'),
  keys: z.array(
    z.object({
      server: z.string(),
      name: z.string().describe('The variable, header or flag, or else `argument` or `address`.'),
      places: z.array(
        z.object({
          agent: z.string(),
          path: z.string(),
          project: z.string().optional(),
          in: z.enum(['keychain', 'file']),
          stays: z.string().optional().describe('Why the key cannot be moved out of this file.'),
          problem: problem.optional().describe('Why the server would not get the key from the keychain.'),
        }),
      ),
    }),
  ),
  history_files: z.int().describe('How many of history’s files have to go for these keys to be in none.'),
  problems: z.array(problem),
});

export const unusedOutput = z.object({
  schema: z.literal('patchbay.unused/v1'),
  installs,
});

export const historyOutput = z.object({
  schema: z.literal('patchbay.history/v1'),
  changes: z.array(
    z.object({
      id: z.string(),
      time: z.string(),
      name: z.string(),
      action,
      servers: z.array(z.object({ name: z.string(), action: z.string() })),
      project: z.string().optional(),
      undone: z.boolean(),
      files: z.array(z.object({ path: z.string(), action, agents: z.array(z.string()), undone: z.boolean() })),
    }),
  ),
  problems: z.array(problem),
});

export const renderOutput = z.object({
  schema: z.literal('patchbay.render/v1'),
  configs: z.array(z.object({ agent: z.string(), config: z.string().optional(), problem: problem.optional() })),
});

export const errorOutput = z.object({ schema: z.literal('patchbay.error/v1'), problem });

export type AgentsOutput = z.infer<typeof agentsOutput>;
export type ChangesOutput = z.infer<typeof changesOutput>;
export type ChangesV2Output = z.infer<typeof changesV2Output>;
export type ClearedOutput = z.infer<typeof clearedOutput>;
export type HistoryOutput = z.infer<typeof historyOutput>;
export type KeysOutput = z.infer<typeof keysOutput>;
export type RenderOutput = z.infer<typeof renderOutput>;
export type ErrorOutput = z.infer<typeof errorOutput>;
export type ProjectsOutput = z.infer<typeof projectsOutput>;
export type SearchOutput = z.infer<typeof searchOutput>;
export type ServersOutput = z.infer<typeof serversOutput>;
export type SignInOutput = z.infer<typeof signInOutput>;
export type UnusedOutput = z.infer<typeof unusedOutput>;
export type DoctorOutput = z.infer<typeof doctorOutput>;
