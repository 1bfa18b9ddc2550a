import type { AgentDefinition } from '../definition.ts';
import { JSONC, MCP_SERVERS, remote, TYPED_STDIO } from '../forms.ts';
import { FROM_TERMINAL_REDUCED } from '../launch-facts.ts';
import { accountReader } from '../logins.ts';
import type { FileRule, VariableSyntax } from '../mcp-facts.ts';
import { SHARED_SKILLS } from '../skills.ts';
import { ANYTHING_BRACED, VARIABLE_WITH_DEFAULT } from '../variables.ts';

const VARIABLES: VariableSyntax = {
  fields: ['command', 'args', 'env', 'url'],
  patterns: [VARIABLE_WITH_DEFAULT, ANYTHING_BRACED],
  // Auggie sends a header as written, but fails the server when a variable in it is not set.
  further: { fields: ['headers'], patterns: [ANYTHING_BRACED] },
  reference: '${NAME}',
};

/** Auggie joins the command and its arguments for a shell. On Windows that is cmd.exe, where quoting does not work. */
function settingsFile(name: string, why: string, more: Partial<FileRule> = {}): FileRule[] {
  return [
    { path: { darwin: name, linux: name }, why, ...more },
    { path: { win32: name }, why, ...more, file: { variables: VARIABLES } },
  ];
}

export const augment: AgentDefinition = {
  id: 'augment',
  name: 'Augment CLI',
  aliases: ['auggie'],
  sources: ['Auggie 0.36.0, run on Linux, and read for Windows'],
  home: '~/.augment',
  commands: [{ name: 'auggie', version: { args: ['--version'], sample: '0.36.0 (commit 7c61e5bb)' } }],
  state: ['{home}/sessions', '{home}/.auggie.json', '{home}/session.json'],
  process: { path: /@augmentcode[\\/]auggie/ },
  login: {
    files: [{ path: '{home}/session.json', reader: accountReader({ accessToken: 'made-up' }) }],
    variables: ['AUGMENT_SESSION_AUTH'],
  },
  skills: {
    ...SHARED_SKILLS,
    alsoReads: ['{home}/skills', '~/.claude/skills', '{project}/.augment/skills', '{project}/.claude/skills'],
  },
  mcp: {
    file: {
      format: 'json',
      accepts: { ...JSONC, empty: true },
      rejectsBom: true,
      container: MCP_SERVERS,
      forms: [TYPED_STDIO, remote('http', 'http', undefined), remote('sse', 'sse')],
      rules: { stops: 'file' },
      disabled: ['disabled', true],
    },
    user: {
      files: settingsFile('{home}/settings.json', 'Its usual settings file.'),
      reload: 'Start a new Auggie session.',
    },
    project: {
      files: [
        ...settingsFile('{project}/.augment/settings.json', 'The project’s shared file.'),
        ...settingsFile('{project}/.augment/settings.local.json', 'Your own file for the project.', {
          when: [],
          merged: true,
          precedence: 2,
        }),
      ],
      trustGate: false,
      reload: 'Start Auggie in this project.',
    },
    variables: { ...VARIABLES, splitAgain: ['command', 'args'] },
    launch: { ...FROM_TERMINAL_REDUCED, windows: 'unquoted', splitsCommand: true, tildeIn: ['command'] },
    limitKeys: { folder: 'cwd' },
  },
};
