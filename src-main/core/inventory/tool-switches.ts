// Which of a server's tools the user has switched off in an agent.
import { readLimits } from '../servers/limits.ts';
import type { Entry } from './entry.ts';
import { asLoaded } from './layers.ts';

export function isToolOff(entry: Entry, tool: string): boolean {
  const { file, form, raw } = asLoaded(entry);
  const { blockedTools, allowedTools } = readLimits(file.location, form, raw.value);
  return blockedTools?.includes(tool) === true || allowedTools?.includes(tool) === false;
}
