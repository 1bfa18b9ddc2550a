// The MCP facts that VS Code's stable and Insiders builds share.
import { ANYTHING_BRACED, ENV_VARIABLE, EVERY_FIELD, JSONC, remote, TILDE_ARGUMENT, TYPED_STDIO } from './forms.ts';
import type { McpFacts, ScopeFacts } from './mcp-facts.ts';

export function vscodeMcp(name: string, files: ScopeFacts['files']): McpFacts {
  return {
    file: {
      format: 'json',
      accepts: { ...JSONC, empty: true },
      container: { at: ['servers'] },
      // When it saves the file, it turns "sse" into "http" and finds out the transport by trying.
      forms: [TYPED_STDIO, remote('http', 'http', 'sse', undefined), remote('sse', 'sse')],
    },
    afterRemoval: `Restart ${name}.`,
    user: { files, reload: `In ${name}, run “MCP: List Servers” and start the server.` },
    project: {
      files: [{ path: '{project}/.vscode/mcp.json', why: 'The project’s shared file.' }],
      trustGate: true,
      reload: `In ${name}, run “MCP: List Servers”, start the server and trust it.`,
    },
    variables: {
      fields: EVERY_FIELD,
      patterns: [ENV_VARIABLE, ANYTHING_BRACED],
      further: TILDE_ARGUMENT,
      reference: '${env:NAME}',
      unset: 'empty',
    },
    environment: 'desktop',
    limitKeys: { folder: 'cwd' },
  };
}
