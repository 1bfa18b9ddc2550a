// How programs use each exported type. What they give may only widen, and what they get may only gain fields.
import type { Direction } from './type-breaks.ts';

const TYPES: Record<Direction, string[]> = {
  given: [
    'AddOptions',
    'ApplyOptions',
    'AttachOptions',
    'CatalogOptions',
    'CheckupOptions',
    'DetectOptions',
    'EnsureOptions',
    'HostOptions',
    'PlanOptions',
    'RenderOptions',
    'ServerInput',
    'SetupProps',
    'SetupTheme',
    'TestOptions',
    'UndoOptions',
  ],
  got: [
    'AgentResult',
    'Applied',
    'Attachment',
    'Checkup',
    'ConformanceCheck',
    'Detection',
    'Diff',
    'DiffLine',
    'Evidence',
    'FileChange',
    'FileResult',
    'Finding',
    'Heuristic',
    'History',
    'HistoryItem',
    'ListedServer',
    'Login',
    'Outcome',
    'Plan',
    'Rendered',
    'ServerTest',
    'SetupResult',
    'Status',
    'Version',
  ],
  both: ['AgentDefinition', 'EnvReference', 'Host', 'McpFacts', 'PathSpec', 'Problem', 'ReadHost', 'Server', 'Value'],
};

export function directionOf(type: string): Direction {
  const found = Object.entries(TYPES).find(([, types]) => types.includes(type));
  if (!found) throw new Error(`Say in type-directions.ts how programs use ${type}.`);
  return found[0] as Direction;
}
