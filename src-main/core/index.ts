// The library. What is exported here is kept working in every later release.

export { type CatalogOptions, findAgent, listAgents } from './catalog/catalog.ts';
export type { AgentDefinition } from './catalog/definition.ts';
export type { McpFacts } from './catalog/mcp-facts.ts';
export { type ListServersOptions, listServers } from './compat/list-servers.ts';
export {
  type AddOptions,
  applyPlan,
  type EnsureOptions,
  ensure,
  type FileChange,
  type Plan,
  type PlanOptions,
  planAdd,
  planRemove,
  planUndo,
} from './compat/plans.ts';
export { type Heuristic, isInstalled, type Status } from './detect/detection.ts';
export { type Version, versionFromOutput } from './detect/version.ts';
export type { HostOptions } from './host/node-host.ts';
export type { PathSpec } from './host/path-template.ts';
export {
  type Detection,
  type DetectOptions,
  detectAgents,
  type Evidence,
  type Login,
  listStatusCommands,
} from './operations/agents.ts';
export type {
  AgentResult,
  Applied,
  ApplyOptions,
  ChangePlan,
  Diff,
  DiffLine,
  FileResult,
  FileStep,
  Preparation,
  Progress,
  SkillFileChange,
  SkillStep,
  Step,
  Stop,
} from './operations/apply.ts';
export {
  type Checkup,
  type CheckupOptions,
  checkMachine,
  type Finding,
  type FixOptions,
  type ProjectServer,
  planRepair,
  type ServerTest,
  type TestOptions,
  type TrustOptions,
  testServer,
} from './operations/checkup.ts';
export { type Exported, type ExportOptions, exportSetup } from './operations/export.ts';
export type { Patch, Server, ServerInput, Value, WantedServer } from './operations/given-server.ts';
export {
  type Cleared,
  clearHistory,
  type History,
  type HistoryItem,
  listHistory,
  type UndoOptions,
} from './operations/history.ts';
export { readLoginEnvironment } from './operations/login-shell.ts';
export { createHost, type Host, type ReadHost } from './operations/machine.ts';
export { findNewer, type Versions } from './operations/newer.ts';
export { type Outcome, type Problem, UsageError } from './operations/outcome.ts';
export { type ReadRecipeOptions, readRecipe } from './operations/read-recipe.ts';
export { type Answers, type Input, type Recipe, removalTasks } from './operations/recipes.ts';
export { type Rendered, type RenderOptions, renderConfig } from './operations/render.ts';
export { makeReport, type Report, type ReportOptions } from './operations/report.ts';
export { type ListedServer, readServers, type ServerListing } from './operations/servers.ts';
export { planRecipe, planSetupFile, type SetupOptions } from './operations/setup-file.ts';
export { type SignIn, type SignInOptions, signIn } from './operations/sign-in.ts';
export { planTasks, type Task, type TaskOptions } from './operations/tasks.ts';
export { listUnused, type RemoveUnusedOptions, removeUnused, type UnusedInstall } from './operations/unused.ts';
export type * from './public-types.ts';
export type { Limits } from './servers/limits.ts';
export type { EnvReference } from './servers/server.ts';
export type { Skill } from './servers/skill.ts';
