// The library. What is exported here is kept working in every later release.

export { type AgentResult, type Applied, type ApplyOptions, applyPlan, type FileResult } from './applying/apply.ts';
export { type CatalogOptions, findAgent, listAgents } from './catalog/catalog.ts';
export type { AgentDefinition } from './catalog/definition.ts';
export type { McpFacts } from './catalog/mcp-facts.ts';
export { type Checkup, type CheckupOptions, checkMachine } from './checkup/checkup.ts';
export type { Finding } from './checkup/finding.ts';
export { type ServerTest, type TestOptions, testServer } from './checkup/test-servers.ts';
export { type EnsureOptions, ensure } from './compat/ensure.ts';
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
export type { Host, ReadHost } from './host/host.ts';
export { readLoginEnvironment } from './host/login-shell.ts';
export { createHost, type HostOptions } from './host/node-host.ts';
export type { PathSpec } from './host/path-template.ts';
export { type ListedServer, listServers } from './inventory/server-list.ts';
export type { FileChange, Plan } from './planning/change.ts';
export type { Diff, DiffLine } from './planning/diff.ts';
export { type AddOptions, type PlanOptions, planAdd, planRemove } from './planning/plan.ts';
export { type Rendered, type RenderOptions, renderConfig } from './planning/render.ts';
export { planUndo, type UndoOptions } from './planning/undo.ts';
export { type Outcome, type Problem, UsageError } from './problem.ts';
export type { EnvReference, Server, ServerInput, Value } from './servers/server.ts';
export { type History, type HistoryItem, listHistory } from './store/history.ts';
