// How a server's tools differ between the version in use and the one that is about to replace it.
import type { ServerTest } from './server-test.ts';
import type { OfferedTool, Tool } from './tool-list.ts';
import { offeredToolsOf } from './tool-verdicts.ts';

export interface ChangedTool {
  before: Tool;
  after: Tool;
  hasOtherInputs: boolean;
}

/** Masked. At least one of its lists has a tool. */
export interface ToolChanges {
  server: string;
  added: Tool[];
  removed: Tool[];
  /** In their description, their inputs, or whether they say that they only read. */
  changed: ChangedTool[];
}

function changeOf(old: OfferedTool, { tool: after, inputs }: OfferedTool): ChangedTool[] {
  const { tool: before } = old;
  const hasOtherInputs = old.inputs !== inputs;
  const isSame = before.description === after.description && before.isReadOnly === after.isReadOnly;
  return isSame && !hasOtherInputs ? [] : [{ before, after, hasOtherInputs }];
}

/** `unknown` when one of the versions did not list its tools. */
export function compareTools(old: ServerTest, next: ServerTest): ToolChanges | 'same' | 'unknown' {
  const [before, after] = [old, next].map((test) => {
    const tools = offeredToolsOf(test);
    return tools && new Map(tools.map((own) => [own.rawName, own]));
  });
  if (!before || !after) return 'unknown';
  const added = [...after].flatMap(([name, { tool }]) => (before.has(name) ? [] : [tool]));
  const removed = [...before].flatMap(([name, { tool }]) => (after.has(name) ? [] : [tool]));
  const changed = [...after].flatMap(([name, own]) => changeOf(before.get(name) ?? own, own));
  return added.length + removed.length + changed.length === 0 ? 'same' : { server: next.name, added, removed, changed };
}
