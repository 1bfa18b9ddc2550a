import { macApp } from '../apps.ts';
import type { AgentDefinition } from '../definition.ts';
import { editorState } from '../editors.ts';
import { MCP_SERVERS, projectFile, remote, STDIO, sseAdvice, usualFile } from '../forms.ts';
import { LIKELY_AS_VSCODE } from '../launch-facts.ts';
import type { FileRule } from '../mcp-facts.ts';
import { editorProjects } from '../project-records.ts';
import { ownSkills } from '../skills.ts';

const BUILDS = ['Trae', 'Trae CN'].map((name) => ({ name, user: `{app}/${name}/User` }));

export const trae: AgentDefinition = {
  id: 'trae',
  name: 'Trae',
  sources: ['Trae’s guide to adding MCP servers', 'Other tools’ rules, for its folders and remote entries'],
  commands: [{ name: 'trae' }, { name: 'trae-cn' }],
  apps: macApp('Trae'),
  state: [...BUILDS.map(editorState), '~/.trae/cli/sessions'],
  skills: ownSkills('.trae', '~/.trae/skills'),
  projects: [editorProjects('{app}/Trae/User')],
  mcp: {
    file: { format: 'json', container: MCP_SERVERS, forms: [STDIO, remote('http')] },
    user: {
      files: [
        ...BUILDS.map(
          (build): FileRule => ({
            path: `${build.user}/mcp.json`,
            when: [editorState(build)],
            also: true,
            why: `The settings file of ${build.name}.`,
          }),
        ),
        usualFile('{app}/Trae/User/mcp.json'),
      ],
      reload: 'Restart Trae.',
    },
    project: {
      files: [projectFile('{project}/.trae/mcp.json')],
      trustGate: true,
      reload: 'In Trae’s settings, under MCP, turn on project servers.',
    },
    launch: LIKELY_AS_VSCODE,
    caution: {
      message: 'Trae cannot start a command whose path has a space in it.',
      hint: 'If this one has, give the command by its name or through a link instead.',
    },
    remoteAdvice: sseAdvice('Trae’s settings, under MCP'),
  },
};
