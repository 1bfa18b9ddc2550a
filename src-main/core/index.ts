// The library: the functions and types that the docs name.

export type { Cleared } from './applying/clear-history.ts';
export type { PackageCheck } from './applying/install/check-result.ts';
export type { AgentResult, FileResult } from './applying/results.ts';
export { type CatalogOptions, findAgent, listAgents } from './catalog/catalog.ts';
// Types that a caller needs to name: for its own tasks, host and agents, and for the fields that it branches on.
export type { AgentDefinition, CommandRule, LoginFacts } from './catalog/definition.ts';
export type { EntryForm, FileFacts, FileRule, McpFacts } from './catalog/mcp-facts.ts';
export type { ProjectServer, TrustOptions } from './checkup/approval.ts';
export { type Checkup, type CheckupOptions, checkMachine } from './checkup/checkup.ts';
export type { Finding } from './checkup/finding.ts';
export type { ServerTest, ToolVerdict } from './checkup/server-test.ts';
export type { TestOptions } from './checkup/test-one.ts';
export { testServer } from './checkup/test-servers.ts';
export type { ToolChanges } from './checkup/tool-changes.ts';
export { type DetectOptions, detectAgents, listStatusCommands } from './detect/detect.ts';
export {
  type Detection,
  type Evidence,
  type Heuristic,
  isInstalled,
  type Login,
  type Status,
} from './detect/detection.ts';
export { type Version, versionFromOutput } from './detect/version.ts';
export type { Child, Environment, Host, Invocation, Platform, ReadHost } from './host/host.ts';
export { readLoginEnvironment } from './host/login-shell.ts';
export type { HostOptions } from './host/node-host.ts';
export { createHost } from './host/node-host.ts';
export type { PathSpec } from './host/path-template.ts';
export type { Scope } from './inventory/entry-ref.ts';
export type { InventoryOptions } from './inventory/inventory.ts';
export type { ListedServer } from './inventory/server-list.ts';
export type { Applied, ApplyOptions } from './operations/apply.ts';
export { applyPlan } from './operations/apply.ts';
export { type FixOptions, planRepair } from './operations/checkup.ts';
export { clearHistory } from './operations/clear-history.ts';
export { type CopyAllOptions, planCopyAll } from './operations/copy-all.ts';
export { type Exported, type ExportOptions, exportSetup } from './operations/export.ts';
export { forgetHistory } from './operations/forget.ts';
export { listKeys } from './operations/keys.ts';
export { type LeaveOptions, type LeavePlan, planLeave, removeLeftovers } from './operations/leave.ts';
export { checkVersions, findNewer, type PackageVersion, type Versions } from './operations/newer.ts';
export {
  type AddOptions,
  type EnsureOptions,
  ensure,
  type PlanOptions,
  planAdd,
  planRemove,
} from './operations/one-task.ts';
export { type ReadRecipeOptions, readRecipe } from './operations/open-source.ts';
export { planRecipe, planSetupFile, type SetupOptions } from './operations/plan-recipe.ts';
export type { Progress, Stop } from './operations/prepare.ts';
export { removalTasks } from './operations/recipes.ts';
export { makeReport, type Report, type ReportOptions } from './operations/report.ts';
export { openName, type SearchResult, searchList, searchRegistry } from './operations/search.ts';
export { type ListServersOptions, listServers, readServers, type ServerListing } from './operations/servers.ts';
export { type SignIn, type SignInOptions, signIn } from './operations/sign-in.ts';
export type { AddTask, Task } from './operations/task.ts';
export { planTasks, type TaskOptions } from './operations/tasks.ts';
export { type ListToolsOptions, listTools } from './operations/tool-listing.ts';
export { listUnused, type RemoveUnusedOptions, removeUnused, type UnusedInstall } from './operations/unused.ts';
export type { Diff, DiffLine } from './planning/diff.ts';
export { type Rendered, type RenderOptions, renderConfig } from './planning/render.ts';
export type {
  AgentLeftOut,
  FileStep,
  Intent,
  Plan,
  Plan as ChangePlan,
  PlanAgent,
  Preparation,
  SkillFileChange,
  SkillStep,
  Step,
  Step as FileChange,
} from './planning/step.ts';
export { planUndo } from './planning/undo.ts';
export type { UndoOptions } from './planning/undo-file.ts';
export { type Outcome, type Problem, UsageError } from './problem.ts';
export type { ProblemCode, Severity } from './problem-codes.ts';
export type { Limits } from './servers/limits.ts';
export type { Patch } from './servers/patch-entry.ts';
export type { EnvReference, RemoteServer, Server, ServerInput, StdioServer, Value } from './servers/server.ts';
export type { Skill } from './servers/skill.ts';
export type { WantedServer } from './servers/wanted.ts';
export type { Answer, Answers } from './sources/answers.ts';
export type { Input, Product, Recipe } from './sources/recipe.ts';
export { type History, type HistoryItem, listHistory } from './store/history.ts';
