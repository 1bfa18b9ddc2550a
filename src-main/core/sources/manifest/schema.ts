// A vendor's setup.json. The published JSON Schema is generated from this.

import * as z from 'zod';
import { SYSTEMS, type System } from '../../host/system.ts';
import { SERVER_NAME } from '../../servers/server.ts';
import { isSafeAddress, SEMANTIC_VERSION } from '../product.ts';
import { SETUP_ID } from '../recipe.ts';

const template = z
  .string()
  .describe('Text that may hold ${input:ID}, ${env:NAME}, ${manifestDir}, ${resources} and ${home}.');
const inputId = z.string().regex(/^[A-Za-z]\w*$/, 'must be letters, digits and underscores, starting with a letter');

const argument = z.union([
  template,
  z.strictObject({
    if: inputId.optional().describe('The arguments are left out when this input is blank or off.'),
    args: z.array(template),
  }),
]);

const launch = {
  command: template
    .optional()
    .describe('A command name, or a path. One that starts with ./ is relative to the manifest.'),
  args: z.array(argument).optional().describe('The command’s arguments.'),
  env: z.record(z.string(), template).optional().describe('Its environment variables.'),
};

const input = z.strictObject({
  id: inputId.describe('Its name in ${input:ID}.'),
  label: z.string().min(1).describe('What the form calls it.'),
  type: z
    .enum(['text', 'secret', 'choice', 'boolean', 'number', 'file', 'folder'])
    .optional()
    .describe('By default, text. A file or folder must exist.'),
  required: z.boolean().optional().describe('Refuses a blank answer.'),
  default: z.union([z.string(), z.boolean(), z.number()]).optional().describe('It may use ${home}. A secret has none.'),
  help: z.string().optional().describe('Shown with the field.'),
  link: z
    .string()
    .regex(/^https:\/\/\S+$/, 'must start with https://')
    .optional()
    .describe('The page where the user gets it.'),
  pattern: z.string().min(1).optional().describe('A regular expression that the whole answer must match.'),
  message: z.string().min(1).optional().describe('What the user is told when the answer does not match the pattern.'),
  min: z.number().optional().describe('The lowest number.'),
  max: z.number().optional().describe('The highest number.'),
  multiple: z.boolean().optional().describe('Takes several values: an argument for each, or one variable with commas.'),
  choices: z
    .array(z.union([z.string(), z.strictObject({ value: z.string(), label: z.string() })]))
    .min(1)
    .optional()
    .describe('Texts, or objects with a value and a label.'),
  env: z
    .string()
    .optional()
    .describe('The variable that the command line reads it from. By default PATCHBAY_INPUT_ and its id in capitals.'),
});

const perPlatform = z.strictObject(launch).optional();
const perOperatingSystem = { darwin: perPlatform, linux: perPlatform, win32: perPlatform };
const perSystem = Object.fromEntries(SYSTEMS.map((name) => [name, perPlatform])) as Record<System, typeof perPlatform>;

const product = z.strictObject({
  name: z.string().trim().min(1).max(60).describe('What users call it.'),
  description: z.string().optional().describe('Shown on the first step.'),
  icon: z
    .string()
    .regex(/\.(png|svg)$/i, 'must be a .png or .svg file')
    .optional()
    .describe('A PNG or SVG of up to 1 MiB, relative to the manifest.'),
  accent: z
    .string()
    .regex(/^#[0-9a-fA-F]{6}$/, 'must be a colour such as #3355dd')
    .optional()
    .describe('A colour, as #rrggbb.'),
  support: z
    .string()
    .regex(/^(https:\/\/|mailto:)\S+$/, 'must start with https:// or mailto:')
    .optional()
    .describe('An https or mailto address for “Get help”.'),
});

const productV2 = product.extend({
  version: z
    .string()
    .regex(SEMANTIC_VERSION, 'must be a semantic version, such as 1.4.0 or 1.4.0-beta.2')
    .optional()
    .describe('Its semantic version, such as 1.4.0 or 1.4.0-beta.2.'),
  updates: z
    .string()
    .refine(isSafeAddress, 'must be an https:// address with no user name and no #')
    .optional()
    .describe('An https address (or http on loopback) that names the newest version. It is asked only on request.'),
});

export const NAME_RULE = 'must be up to 64 letters, digits, dots, hyphens and underscores';
const serverName = z.string().regex(SERVER_NAME, NAME_RULE);
const serverFields = {
  ...launch,
  platforms: z.strictObject(perOperatingSystem).optional(),
  url: template.optional().describe('A remote server’s address.'),
  transport: z.enum(['http', 'sse']).optional().describe('By default, http.'),
  headers: z.record(z.string(), template).optional().describe('Sent to a remote server.'),
};
const offered = {
  agents: z.array(z.string()).min(1).optional().describe('The agents to offer. By default, all.'),
  scopes: z
    .array(z.enum(['user', 'project']))
    .min(1)
    .optional()
    .describe('The scopes to offer: user, project, or by default both.'),
};

export const manifestV1Schema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1, 'must be 1 or 2'),
  product,
  server: z.strictObject({ name: serverName, ...serverFields }),
  inputs: z.array(input).max(100).optional(),
  ...offered,
});

const tools = z.array(z.string().min(1)).min(1);
const former = z.strictObject({
  name: serverName.optional().describe('By default, the server’s name of today.'),
  command: template.optional(),
  args: z.array(template).optional().describe('A star stands for any text.'),
  env: launch.env,
  url: serverFields.url,
  headers: serverFields.headers,
});
const server = z.strictObject({
  name: serverName.optional().describe('By default, its key. With this, one name can have a form for each agent.'),
  ...serverFields,
  platforms: z
    .strictObject({ ...perOperatingSystem, ...perSystem })
    .optional()
    .describe(
      'For darwin, linux or win32, perhaps with -x64 or -arm64: a command, args or env that replaces the general one whole.',
    ),
  agents: z.array(z.string()).min(1).optional().describe('The agents that get it. By default, all.'),
  folder: template.optional().describe('The folder that it starts in.'),
  startSeconds: z.number().positive().max(86_400).optional().describe('How long an agent waits for it to start.'),
  blockedTools: tools.optional().describe('The tools that may not be used.'),
  allowedTools: tools.optional().describe('The only tools that may be used.'),
  oauth: z
    .strictObject({
      clientId: template.describe('The client’s id.'),
      redirectUri: z
        .string()
        .regex(/^https?:\/\/\S+$/, 'must be a web address, such as http://localhost:47900/callback')
        .optional()
        .describe('http://localhost:PORT/callback suits the most agents.'),
      scopes: z.array(z.string().min(1)).min(1).optional().describe('The OAuth scopes to ask for.'),
    })
    .optional()
    .describe('For a remote server: the public client that you have registered for signing in.'),
  verify: z
    .strictObject({
      tool: z.string().min(1).describe('A tool that only reads, and that needs the key.'),
      arguments: z.record(z.string(), z.unknown()).optional().describe('Its arguments, which are sent as they are.'),
    })
    .optional()
    .describe('The one call that a test makes. An error means that the key is refused.'),
  formerly: z
    .array(former)
    .max(50)
    .optional()
    .describe('Entries from earlier instructions, which this server takes over.'),
  enabled: z.boolean().optional().describe('Switches it on or off. By default, a server that is off stays so.'),
});

export const manifestV2Schema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(2, 'must be the number 2, without quotes'),
  id: z
    .string()
    .regex(SETUP_ID, 'must be up to 200 letters, digits and . _ - @ /')
    .describe('Stays the same from one version of this file to the next.'),
  product: productV2.optional().describe('How the setup presents itself.'),
  servers: z.record(z.string(), server).describe('The servers, by name.'),
  skills: z.array(z.string().min(1)).max(100).optional().describe('Folders with a SKILL.md, relative to the manifest.'),
  inputs: z.array(input).max(1000).optional().describe('What to ask the user.'),
  keychain: z
    .boolean()
    .optional()
    .describe('Asks for the keys to be kept in the system’s keychain, and not in the agents’ files.'),
  ...offered,
});

export const manifestSchema = z.union([manifestV1Schema, manifestV2Schema]);

export type ManifestV2 = z.infer<typeof manifestV2Schema>;
export type ManifestServer = z.infer<typeof server> & { name: string };
export type ManifestInput = z.infer<typeof input>;
export type ManifestFormer = z.infer<typeof former>;
export type ManifestArgument = z.infer<typeof argument>;

/** A setup file of any version, in one form. Version 1 has no `id`. */
export interface Manifest extends Omit<ManifestV2, 'version' | 'id' | 'servers'> {
  id?: string;
  /** Each server, with the path of its field for messages. */
  servers: [field: string, server: ManifestServer][];
}

export function manifestOf(file: z.infer<typeof manifestSchema>): Manifest {
  if (file.version === 1) return { ...file, servers: [['server', file.server]] };
  const servers = Object.entries(file.servers);
  return { ...file, servers: servers.map(([key, own]) => [`servers.${key}`, { ...own, name: own.name ?? key }]) };
}

export function choicesOf({ choices = [] }: ManifestInput): { value: string; label: string }[] {
  return choices.map((choice) => (typeof choice === 'string' ? { value: choice, label: choice } : choice));
}
