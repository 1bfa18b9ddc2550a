import type { AgentDefinition } from '../definition.ts';
import { REQUIRED_TYPE_STDIO, remote, STRICT_JSON, TEXT_FIELDS, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { CRUSH_LOG } from '../logs.ts';
import { mergedFiles } from '../opencode-family.ts';
import { ownSkills } from '../skills.ts';
import { BARE_VARIABLE, EVERY_FIELD, VARIABLE_WITH_DEFAULT } from '../variables.ts';

export const crush: AgentDefinition = {
  id: 'crush',
  name: 'Crush',
  sources: ['charmbracelet/crush: internal/config, internal/agent/tools/mcp and internal/shell/expand.go'],
  home: { firstOf: ['$CRUSH_GLOBAL_DATA', '$XDG_DATA_HOME/crush', { win32: '{local}/crush' }, '{share}/crush'] },
  commands: [{ name: 'crush', version: { args: ['--version'], sample: 'crush version v0.100.0' } }],
  // This crush.json is Crush's own state. The one that people edit is in the config folder.
  state: ['{home}/projects.json', '{home}/crush.json'],
  skills: ownSkills('.crush', '{config}/crush/skills'),
  mcp: {
    file: {
      format: 'json',
      accepts: STRICT_JSON,
      container: { at: ['mcp'] },
      forms: [REQUIRED_TYPE_STDIO, remote('http', 'http'), remote('sse', 'sse')],
      disabled: ['disabled', true],
      rules: { textOnly: TEXT_FIELDS, stops: 'agent' },
      takesNull: true,
      isVital: true,
      otherValueMaps: ['oauth_token'],
    },
    user: {
      files: [usualFile({ firstOf: ['$CRUSH_GLOBAL_CONFIG/crush.json', '{config}/crush/crush.json'] })],
      reload: 'Restart Crush.',
    },
    project: {
      files: mergedFiles('{project}', ['.crush.json', 'crush.json'], '.crush.json'),
      trustGate: false,
      reload: 'Restart Crush in this project.',
    },
    // Crush expands each value as a shell expands a here-document.
    variables: {
      fields: EVERY_FIELD,
      patterns: [VARIABLE_WITH_DEFAULT, BARE_VARIABLE, /\$\([^)]*\)?|`[^`]*`?|\$[{\d@*#?$!-]/],
      reference: '${NAME}',
      unset: 'empty',
      // Crush ignores other backslashes, so a Windows path stays as it is. Version 0.46 runs `$(…)` even when it is
      // escaped, so such a value is refused.
      escape: { write: (literal) => literal.replace(/\$(?!\()|`|\\(?=[\\$`"\n]|$)/g, '\\$&'), sequence: /\\([\\$`])/ },
    },
    launch: { ...FROM_TERMINAL, entryPath: 'server-only', tildeIn: ['command'], ignoresFolder: true },
    log: CRUSH_LOG,
    startLimit: { seconds: 10, key: 'timeout' },
    // An empty `enabled_tools` allows every tool.
    limitKeys: { blockedTools: ['disabled_tools'], allowedTools: ['enabled_tools'] },
  },
};
