// What OpenCode and the agents forked from it share.
import { alsoRead, JSONC, LOCAL_OR_REMOTE, TEXT_FIELDS, usualFile } from './forms.ts';
import type { FileFacts, FileRule, StartLimit, ToolRuleFacts, VariableSyntax } from './mcp-facts.ts';
import { EVERY_FIELD } from './variables.ts';

export const OPENCODE_FILE: FileFacts = {
  format: 'json',
  accepts: { ...JSONC, empty: true },
  container: { at: ['mcp'], alsoAt: ['mcp', 'servers'] },
  forms: LOCAL_OR_REMOTE,
  disabled: ['enabled', false],
  rules: { textOnly: TEXT_FIELDS, takesBareSwitch: true, stops: 'agent' },
  isVital: true,
  otherValueMaps: ['oauth'],
};

// OpenCode's schema says that the default is 5 seconds, but its code waits 30.
export const OPENCODE_START_LIMIT: StartLimit = { seconds: 30, key: 'timeout', unit: 'ms', limitsCalls: true };

export const OPENCODE_TOOL_RULES: ToolRuleFacts = {
  prefix: '{name}_',
  replaced: /[^\w-]/g,
  wildcards: ['*', '?'],
  lists: [
    { container: { at: ['tools'] }, off: false },
    { container: { at: ['permission'], shorthandKey: '*' }, off: 'deny' },
  ],
};

export const OPENCODE_VARIABLES: VariableSyntax = {
  fields: EVERY_FIELD,
  patterns: [/\{env:([^}]+)\}/, /\{file:[^}]+\}/],
  reference: '{env:NAME}',
  unset: 'empty',
};

const MERGED = 'One of the settings files that it merges.';

/** Files that are all loaded and merged. The first that exists is written, or else `create`. */
export function mergedFiles(folder: string, names: readonly string[], create?: string): FileRule[] {
  const existing = names.map((name) => alsoRead(`${folder}/${name}`, MERGED, { when: 'exists' }));
  return create === undefined ? existing : [...existing, usualFile(`${folder}/${create}`)];
}

/** Files that the agent merges over its usual ones. */
export function overridingFiles(folder: string, names: readonly string[], precedence = 2): FileRule[] {
  return names.map((name) => alsoRead(`${folder}/${name}`, MERGED, { precedence }));
}
