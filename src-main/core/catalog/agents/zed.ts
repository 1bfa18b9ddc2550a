import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { JSONC, projectFile, remote, STDIO, usualFile } from '../forms.ts';
import { FROM_TERMINAL } from '../launch-facts.ts';
import { ZED_LOG } from '../logs.ts';
import { zedRules } from '../policies/apps.ts';
import { SHARED_SKILLS } from '../skills.ts';

const FLATPAK = '~/.var/app/dev.zed.Zed';

const SETTINGS = {
  darwin: '~/.config/zed/settings.json',
  linux: { firstOf: ['$FLATPAK_XDG_CONFIG_HOME/zed/settings.json', '{config}/zed/settings.json'] },
  win32: '{app}/Zed/settings.json',
};

const DATA = { linux: { firstOf: ['$FLATPAK_XDG_DATA_HOME/zed', '{local}/zed'] }, otherwise: '{local}/Zed' };

export const zed: AgentDefinition = {
  id: 'zed',
  name: 'Zed',
  sources: ['zed-industries/zed: crates/paths, crates/settings_content and the Linux docs'],
  home: DATA,
  // OpenZFS and Brim also have a `zed`.
  commands: [
    { name: 'zed', shared: { realPath: /zed[\w -]*\.app/i } },
    { name: 'zeditor' },
    { name: 'zedit' },
    { name: 'zed-cli' },
  ],
  apps: [
    ...macApp('Zed'),
    ...macApp('Zed Preview'),
    { path: '{programs}/Zed' },
    { path: { linux: '~/.local/zed.app' } },
  ],
  state: ['{home}/db', '{home}/threads/threads.db', { linux: `${FLATPAK}/data/zed/db` }],
  process: { path: /[\\/](zed-editor|Zed\.exe)$|Zed\.app\/Contents\/MacOS/ },
  skills: SHARED_SKILLS,
  mcp: {
    file: {
      format: 'json',
      accepts: JSONC,
      container: {
        at: ['context_servers'],
        // An entry with only settings belongs to one of Zed's extensions.
        isServer: (entry) => entry.command !== undefined || entry.url !== undefined || entry.settings === undefined,
      },
      forms: [{ ...STDIO, argsRequired: true }, remote('http')],
      olderForms: [{ ...STDIO, within: 'command', command: 'path', argsRequired: true }],
      rules: { stops: 'file' },
      takesNull: true,
      disabled: ['enabled', false],
      // An extension's server keeps its tokens there.
      otherValueMaps: ['settings'],
    },
    toolStep: 'Open the profile’s settings in Zed’s agent panel, and configure its MCP tools.',
    user: {
      files: [
        {
          path: { linux: `${FLATPAK}/config/zed/settings.json` },
          when: [{ linux: `${FLATPAK}/data/zed/db` }],
          also: true,
          why: 'The Flatpak build keeps its settings here.',
        },
        { ...usualFile(SETTINGS), when: ['{home}/db'], also: true },
        usualFile(SETTINGS),
        { path: { darwin: '{app}/Zed/settings.json' }, when: 'never', why: 'On macOS, Zed reads ~/.config/zed.' },
      ],
      reload: 'Zed picks up the change by itself.',
    },
    project: {
      files: [projectFile('{project}/.zed/settings.json')],
      trustGate: true,
      reload: 'Open this project in Zed and trust it.',
    },
    signIn: { step: 'Open Zed. It asks you to sign in to {name} by itself.', client: { id: ['oauth', 'client_id'] } },
    lacksSse: true,
    launch: { ...FROM_TERMINAL, windows: 'batch-too', startsAtHome: true, ignoresFolder: true },
    gates: zedRules(SETTINGS, DATA),
    log: ZED_LOG,
    watchesFiles: true,
  },
};
