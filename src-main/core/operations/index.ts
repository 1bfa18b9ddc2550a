// What the doors use of the layers below. They import each operation from its own file, so that it can load late.

export { type AgentResult, resultsOf } from '../applying/results.ts';
export { cached } from '../cached.ts';
export { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
export type { AgentDefinition } from '../catalog/definition.ts';
export type { ProjectServer, TrustOptions } from '../checkup/approval.ts';
export { type Checkup, type Examination, examine, runningAgents } from '../checkup/checkup.ts';
export type { Finding } from '../checkup/finding.ts';
export { reportJson, reportOf } from '../checkup/report.ts';
export { reportMarkdown } from '../checkup/report-markdown.ts';
export {
  agentSchema,
  problemSchema,
  reportSchema,
  serverSchema,
  testSchema,
  toolSchema,
} from '../checkup/report-schema.ts';
export { type CommonProblem, type ReportRow, reportTable } from '../checkup/report-table.ts';
export { isLost, type ServerTest, type ToolVerdict } from '../checkup/server-test.ts';
export type { TestMemory } from '../checkup/test-memory.ts';
export type { Testing } from '../checkup/test-servers.ts';
export type { ToolChanges } from '../checkup/tool-changes.ts';
export { decodeText } from '../decode-text.ts';
export { type DetectOptions, detectAgents, listStatusCommands } from '../detect/detect.ts';
export type { Detection, Evidence, Login } from '../detect/detection.ts';
export { cannotInspect } from '../detect/evidence.ts';
export type { Running } from '../detect/running.ts';
export { valueAt } from '../formats/data.ts';
export { decode } from '../formats/decode.ts';
export { showInvisible, showOnOneLine } from '../formats/invisible.ts';
export { tryParseJson } from '../formats/json-in-text.ts';
export { mapDeep } from '../formats/map-deep.ts';
export { groupBy } from '../group-by.ts';
export { originOf } from '../host/download.ts';
export { MAX_SOURCE_BYTES } from '../host/given-file.ts';
export type { Environment, Host, ProcessTracker, ReadHost, RunResult, StartedProcess } from '../host/host.ts';
export { errorCode, exists, isInside, quietly, variable, withTilde } from '../host/host.ts';
export { readLoginEnvironment } from '../host/login-shell.ts';
export { createBlockingHost, createHost, workingFolder } from '../host/node-host.ts';
export { templatesOf } from '../host/path-template.ts';
export { endProcessTree } from '../host/process-tree.ts';
export { SYSTEMS } from '../host/system.ts';
export { systemFailure } from '../host/system-failure.ts';
export type { Scope } from '../inventory/entry-ref.ts';
export { locateFiles } from '../inventory/locate.ts';
export { checkProject } from '../inventory/project-folder.ts';
export type { ListedServer } from '../inventory/server-list.ts';
export { findUnusedInstalls } from '../inventory/unused-installs.ts';
export { listKeyIds } from '../keychain/folder.ts';
export { keysOf } from '../masking/keys.ts';
export { hiddenParts, MASK, maskText } from '../masking/mask-text.ts';
export { maskReferences } from '../masking/secrets.ts';
export { literalPattern } from '../pattern.ts';
export type { Diff, DiffLine } from '../planning/diff.ts';
export { questionsOf } from '../planning/questions.ts';
export { renderConfig } from '../planning/render.ts';
export type { Consents, Intent, Plan, Preparation, SkillFileChange, SkillStep, Step } from '../planning/step.ts';
export { contestedNames, INTENTS, revealAddress, revealDiff, revealSnippet } from '../planning/step.ts';
export { planUndo } from '../planning/undo.ts';
export type { Downloads } from '../planning/ways.ts';
export { aboutServer, fail, type Outcome, orThrow, type Problem, succeed, UsageError } from '../problem.ts';
export { siteOf } from '../runtimes/runtime.ts';
export type { TextServer } from '../servers/any-form/parsed-server.ts';
export type { BundleInfo } from '../servers/bundle.ts';
export { whyNotByHand } from '../servers/by-hand.ts';
export type { Patch } from '../servers/patch-entry.ts';
export type { Server, ServerInput, Value } from '../servers/server.ts';
export { checkName, checkServer, namedValuesOf, RESERVED_NAMES, SERVER_NAME } from '../servers/server.ts';
export { redirectTo } from '../servers/sign-in-client.ts';
export { reference } from '../servers/values.ts';
export type { WantedServer } from '../servers/wanted.ts';
export type { Answer, Answers, Mistake } from '../sources/answers.ts';
export { answerTo, checkAnswers, variableFor, withAnswersInEnvironment } from '../sources/answers.ts';
export {
  contextOf,
  type Description,
  describeRecipe,
  type Shown,
  shownText,
  summaryOf,
  whereItRuns,
} from '../sources/describe.ts';
export { fillRecipe } from '../sources/fill.ts';
export { joinRecipes } from '../sources/join.ts';
export { withoutNamed } from '../sources/leave-out.ts';
export {
  askingForUnsetKeys,
  missingPaths,
  pastedWarnings,
  withChangedFields,
  withoutPastedFields,
} from '../sources/pasted-fields.ts';
export {
  type FoundPlaceholder,
  firstNameOf,
  type Input,
  inputsUsedBy,
  mapServers,
  type PastedField,
  type Recipe,
} from '../sources/recipe.ts';
export { allInputsOf, pastedFieldsOf, pastedKeys } from '../sources/recipe-fields.ts';
export { settledWarnings, warningsLeft } from '../sources/settled-warnings.ts';
export { type History, type HistoryItem, listHistory, type ServerAction } from '../store/history.ts';
export { VERSION } from '../version.ts';
export { count, firstFew, listOf, toSnakeCase } from '../words.ts';
export { clearHistory } from './clear-history.ts';
