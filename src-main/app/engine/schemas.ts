// The values that a window sends. It is not trusted, so each is checked, and its type is derived from its schema.
import * as z from 'zod/mini';

export const word = z.string().check(z.maxLength(300));
export const text = z.string().check(z.maxLength(100_000));
export const index = z.int().check(z.minimum(0));
export const choice = z.optional(z.boolean());
const scope = z.enum(['user', 'project']);
export const arrayOf = <T extends z.ZodMiniType>(item: T): z.ZodMiniArray<T> => z.array(item).check(z.maxLength(5000));

/** Of entries or findings. One cause can stop thousands of servers in each agent. */
export const ids = z.array(word).check(z.minLength(1), z.maxLength(100_000));

export const probes = z.strictObject({ versionProbe: z.boolean(), statusCommands: z.boolean() });

const field = z.strictObject({
  /** A secret is masked in it. */
  text,
  /** Until the field is edited, the id by which the engine finds the real value. */
  kept: z.optional(word),
  /** The id of each masked part of `text`, so that the rest can be edited. */
  hidden: z.optional(arrayOf(word)),
  /** It came with the paste, and is plainly no secret. */
  isPlain: choice,
});

/** A server as a form that can be edited. */
export const draft = z.strictObject({
  name: word,
  transport: z.enum(['stdio', 'http', 'sse']),
  /** The command or the address. */
  target: field,
  args: arrayOf(field),
  /** Variables or headers. */
  pairs: arrayOf(z.strictObject({ name: word, value: field })),
});

export const serverEdit = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('draft'), draft }),
  z.strictObject({ kind: z.literal('value'), name: word, value: text }),
]);

/** Which of a server's entries is meant. */
export const agentScope = z.strictObject({
  agent: word,
  scope,
  /** With the scope `project`: which one. By default, the chosen one. */
  projectId: z.optional(word),
});

export const signInTarget = z.strictObject({ ...agentScope.shape, name: text });

/** The places that This computer shows. `user` is the user's own files alone. */
export const placeView = z.enum(['everywhere', 'user', 'project']);

/** How a server is set up. A choice that is left out is off. */
const setupChoices = z.strictObject({
  resolveCommand: z.boolean(),
  getRuntime: choice,
  isPrivate: choice,
  /** Left out, it is as the manifest asks. */
  keychain: choice,
  installPackage: choice,
  /** The agents that get a bridge. */
  bridge: z.optional(arrayOf(word)),
  allowScripts: choice,
  olderSdk: z.optional(arrayOf(text)),
  test: choice,
  /** Unlike the others, on unless it is `false`. */
  malwareCheck: choice,
  startSeconds: z.optional(index.check(z.maximum(3600))),
});

/** What the user has allowed, as the ids of questions that earlier plans have asked. */
export const fileConsents = z.strictObject({
  replace: arrayOf(word),
  followLinks: arrayOf(word),
  repair: z.optional(arrayOf(word)),
  allowSharedKey: z.optional(arrayOf(word)),
  allowAllTools: z.optional(arrayOf(word)),
});

export const task = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('add'),
    serverId: word,
    agents: arrayOf(word),
    scope,
    /** For each name that a server came with, the one that the user has given it instead. */
    names: z.optional(z.record(word, word)),
    ...setupChoices.shape,
  }),
  z.strictObject({
    kind: z.literal('remove'),
    name: text,
    /** By default, every agent that has it. */
    agents: z.optional(arrayOf(word)),
    scopes: arrayOf(scope),
    restore: choice,
    /** Also removes an entry that Patchbay did not write. */
    isChosen: choice,
    /** Removes it from the project whose folder has gone. */
    isInFormerProject: choice,
  }),
  z.strictObject({ kind: z.literal('remove-all') }),
  z.strictObject({ kind: z.literal('remove-skill'), name: text }),
  z.strictObject({ kind: z.literal('edit'), name: text, editId: word, scopes: arrayOf(scope) }),
  // Switches entries off and on, and copies `source` to more agents, in `scope`.
  z.strictObject({
    kind: z.literal('arrange'),
    name: text,
    switches: arrayOf(z.strictObject({ ...agentScope.shape, isOn: z.boolean() })),
    copyTo: arrayOf(word),
    scope,
    projectId: z.optional(word),
    source: agentScope,
    test: choice,
    bridge: setupChoices.shape.bridge,
    malwareCheck: choice,
  }),
  z.strictObject({ kind: z.literal('align'), name: text, source: agentScope, targets: arrayOf(agentScope) }),
  z.strictObject({
    kind: z.literal('tools'),
    name: text,
    off: z.optional(arrayOf(text)),
    on: z.optional(arrayOf(text)),
    /** The entries in which the tools are switched. */
    targets: arrayOf(agentScope),
  }),
  z.strictObject({
    kind: z.literal('copy-all'),
    agent: word,
    test: choice,
    malwareCheck: choice,
    bridge: setupChoices.shape.bridge,
  }),
  z.strictObject({
    kind: z.literal('upgrade'),
    servers: arrayOf(z.strictObject({ name: text, package: word, version: word })),
    test: z.boolean(),
    malwareCheck: choice,
    allowScripts: choice,
    olderSdk: setupChoices.shape.olderSdk,
  }),
  z.strictObject({
    kind: z.literal('keys'),
    action: z.enum(['move', 'restore']),
    /** By default every server, or in a vendor's window the vendor's. */
    name: z.optional(text),
    /** For the shared files of this project, in place of the user's own. */
    projectId: z.optional(word),
  }),
  z.strictObject({ kind: z.literal('undo'), historyId: word }),
  z.strictObject({
    kind: z.literal('repair'),
    /** By default, all that have a sure repair. */
    findings: z.optional(ids),
    malwareCheck: choice,
  }),
]);

export type ProbeChoices = z.infer<typeof probes>;
export type Field = z.infer<typeof field>;
export type ServerDraft = z.infer<typeof draft>;
export type PlaceView = z.infer<typeof placeView>;
export type AgentScope = z.infer<typeof agentScope>;
export type SignInTarget = z.infer<typeof signInTarget>;
export type SetupChoices = z.infer<typeof setupChoices>;
export type FileConsents = z.infer<typeof fileConsents>;
export type TaskRequest = z.infer<typeof task>;
