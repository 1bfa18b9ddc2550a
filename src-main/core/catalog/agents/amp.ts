import type { AgentDefinition } from '../definition.ts';
import { JSONC, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import type { FileRule } from '../mcp-facts.ts';
import { ownUserSkills } from '../skills.ts';
import { BRACED_VARIABLE, EVERY_FIELD } from '../variables.ts';

function settingsIn(folder: string): FileRule[] {
  const [json, jsonc] = [usualFile(`${folder}/settings.json`), usualFile(`${folder}/settings.jsonc`)];
  return [{ ...json, when: 'exists' }, { ...jsonc, when: 'exists' }, json];
}

export const amp: AgentDefinition = {
  id: 'amp',
  name: 'Amp',
  sources: ['Amp 0.0.1790142911, run on Linux, and its help', 'Other tools’ rules, for its state and for Windows'],
  home: '{share}/amp',
  commands: [
    {
      name: 'amp',
      // A text editor has the same name.
      version: {
        args: ['--version'],
        expect: /\(released/,
        sample: '0.0.1790142911-g7618fb (released 2026-09-23T05:55:11.000Z, 3mo ago)',
      },
      shared: { realPath: /[\\/](\.amp|@sourcegraph|@ampcode)[\\/]/ },
    },
  ],
  commandFolders: ['~/.amp/bin'],
  state: ['{home}/secrets.json', '{home}/threads'],
  login: { files: [{ path: '{home}/secrets.json' }], variables: ['AMP_API_KEY'] },
  skills: ownUserSkills('{config}/agents/skills'),
  mcp: {
    file: {
      format: 'json',
      accepts: JSONC,
      // A single key with a dot in it, not a nested path.
      container: { at: ['amp.mcpServers'] },
      // Amp detects a remote server's transport by trying both.
      forms: [STDIO, remote('http'), remote('sse')],
    },
    user: { files: [usualFile('$AMP_SETTINGS_FILE'), ...settingsIn('{config}/amp')], reload: 'Restart Amp.' },
    project: {
      files: settingsIn('{project}/.amp'),
      trustGate: true,
      reload: 'In this project, run `amp mcp approve` with the server’s name.',
    },
    variables: { fields: EVERY_FIELD, patterns: [BRACED_VARIABLE], reference: '${NAME}' },
    signIn: { step: 'Start Amp. It opens the browser for {name} by itself.' },
    launch: FROM_TERMINAL,
  },
};
