// A window is not trusted to send what the contract says.
import * as z from 'zod/mini';
import type { Given, Method } from '../../../src-preload/contract.ts';

/** One cause can stop thousands of servers in each agent. */
const MOST_FINDINGS = 100_000;

const nothing = z.undefined();
const word = z.string().check(z.maxLength(300));
const text = z.string().check(z.maxLength(100_000));
const index = z.int().check(z.minimum(0));
const choice = z.optional(z.boolean());
const scope = z.enum(['user', 'project']);
const listOf = <T extends z.ZodMiniType>(item: T): z.ZodMiniArray<T> => z.array(item).check(z.maxLength(5000));

const probes = { versionProbe: z.boolean(), statusCommands: z.boolean() };
const field = z.strictObject({
  text,
  kept: z.optional(word),
  hidden: z.optional(listOf(word)),
  isPlain: z.optional(z.boolean()),
});
const draft = z.strictObject({
  name: word,
  transport: z.enum(['stdio', 'http', 'sse']),
  target: field,
  args: listOf(field),
  pairs: listOf(z.strictObject({ name: word, value: field })),
});
const place = { agent: word, scope };
const ofCheckup = z.strictObject({ checkupId: word });

const task = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('add'),
    serverId: word,
    agents: listOf(word),
    scope,
    names: z.optional(z.record(word, word)),
    resolveCommand: z.boolean(),
    getRuntime: choice,
    installPackage: choice,
    bridge: choice,
    test: choice,
    startSeconds: z.optional(index.check(z.maximum(3600))),
  }),
  z.strictObject({
    kind: z.literal('remove'),
    name: text,
    agents: z.optional(listOf(word)),
    scopes: listOf(scope),
    restore: z.optional(z.boolean()),
    isChosen: z.optional(z.boolean()),
    isInFormerProject: choice,
  }),
  z.strictObject({ kind: z.literal('edit'), name: text, editId: word, scopes: listOf(scope) }),
  z.strictObject({
    kind: z.literal('arrange'),
    name: text,
    switches: listOf(z.strictObject({ ...place, isOn: z.boolean() })),
    copyTo: listOf(word),
    scope,
    source: z.strictObject(place),
  }),
  z.strictObject({
    kind: z.literal('align'),
    name: text,
    source: z.strictObject(place),
    targets: listOf(z.strictObject(place)),
  }),
  z.strictObject({ kind: z.literal('upgrade'), name: text, version: word, test: z.boolean() }),
  z.strictObject({ kind: z.literal('undo'), historyId: word }),
  z.strictObject({
    kind: z.literal('fix'),
    checkupId: word,
    finding: z.optional(z.union([index, z.array(index).check(z.minLength(1), z.maxLength(MOST_FINDINGS))])),
  }),
]);

export const REQUEST_SCHEMAS: { [M in Method]: z.ZodMiniType<Given<M>> } = {
  session: nothing,
  installed: nothing,
  updateDue: nothing,
  scan: z.strictObject(probes),
  readSource: z.strictObject({
    source: z.union([z.string(), z.instanceof(Uint8Array)]),
    fileName: z.optional(word),
    asGiven: z.optional(z.boolean()),
  }),
  readFile: z.strictObject({ from: z.enum(['system', 'dialog', 'folder-dialog']) }),
  downloadBundle: z.strictObject({ formId: word }),
  readDraft: z.strictObject({ draft, formId: z.optional(word) }),
  chooseAnswers: z.strictObject({
    formId: word,
    answers: z.record(word, z.union([text, z.boolean()])),
    asGiven: z.optional(listOf(word)),
  }),
  pickPath: z.strictObject({ kind: z.enum(['file', 'folder']) }),
  openInputLink: z.strictObject({ formId: word, inputId: word }),
  pickProject: nothing,
  servers: z.strictObject({ withProject: z.boolean() }),
  server: z.strictObject({ name: text, withProject: z.boolean() }),
  revealServer: z.strictObject({ serverId: word }),
  chooseEdit: z.strictObject({
    serverId: word,
    edit: z.discriminatedUnion('kind', [
      z.strictObject({ kind: z.literal('draft'), draft }),
      z.strictObject({ kind: z.literal('value'), name: word, value: text }),
    ]),
  }),
  exportSetup: nothing,
  checkName: z.strictObject({ name: text }),
  plan: z.strictObject({
    task,
    replace: listOf(word),
    followLinks: listOf(word),
    repair: z.optional(listOf(word)),
    allowSharedKey: z.optional(listOf(word)),
    allowAllTools: z.optional(listOf(word)),
  }),
  revealDiff: z.strictObject({ planId: word, fileId: word }),
  apply: z.strictObject({ planId: word, files: listOf(word), skipsTest: choice }),
  showFile: z.strictObject({ fileId: word }),
  copySnippet: z.strictObject({ planId: word, fileId: word }),
  testApplied: z.strictObject({ appliedId: word }),
  testListed: z.strictObject({ checkupId: word, servers: z.optional(listOf(index)) }),
  signIn: z.strictObject({ ...place, name: text, again: z.boolean() }),
  openSignInPage: nothing,
  findNewer: z.strictObject({ name: text }),
  cancelWork: nothing,
  unused: nothing,
  removeUnused: z.strictObject({ ids: listOf(word), deleteData: z.optional(z.array(text)) }),
  history: nothing,
  clearHistory: nothing,
  checkup: z.strictObject({ ...probes, withProject: z.boolean() }),
  previewReport: ofCheckup,
  copyReport: ofCheckup,
  saveReport: ofCheckup,
  openReport: nothing,
  reportInTable: z.strictObject({ reportsId: word, index }),
  openSupport: nothing,
  noteUnsaved: z.strictObject({ isUnsaved: z.boolean() }),
};
