// Files in which the user has a server of their own, named Beta, written as a person would.
export const OWN = { name: 'Beta', key: '7users-own-key-of', word: 'serve' };

const FIELDS = `"args": [ "serve" ], "command": "/opt/notes",  "env": {"API_KEY": "${OWN.key}"}`;

export const WITH_OWN_ENTRY = {
  cursor: `{"mcpServers": {"Beta": {${FIELDS}}}}`,
  'claude-code': `{\n\t"mcpServers": {\n\t\t"Beta": { ${FIELDS} }\n\t}\n}`,
  vscode: `{\n  "servers": {\n    // above\n    "Beta": {\n      /* inside */ ${FIELDS},\n    }, // after\n\n  },\n}\n`,
  'gemini-cli': `{\n  "mcpServers": {\n    "Beta": { ${FIELDS}, "excludeTools": [] }\n  }\n}\n`,
  'qwen-code': `{\r\n  "mcpServers": {\r\n    "Beta": {\r\n      ${FIELDS.replace('[ "serve" ]', '[\r\n        "serve"\r\n      ]')}\r\n    }\r\n  }\r\n}\r\n`,
  'github-copilot': `{ "mcpServers": { "Beta": { "type": "local", ${FIELDS}, "tools": ["*"] } } }\n`,
  opencode: `{\n  "mcp": {\n    "Beta": { "type": "local", "enabled": true, "command": ["/opt/notes","serve"], "environment": { "API_KEY": "${OWN.key}" } }\n  }\n}\n`,
  codex: `# above\n[mcp_servers.Beta]\nargs = [ 'serve' ] # why\ncommand='/opt/notes'\n\n[mcp_servers.Beta.env]\nAPI_KEY = '${OWN.key}'\n\n\n[tui]\nx = 1`,
  continue: `name: M\nmcpServers:\n- name: Beta # why\n  command: '/opt/notes'\n  args: [serve]\n  env: {API_KEY: ${OWN.key}}\n\nrules: []\n`,
  goose: `extensions:\n  Beta:\n    name: Beta\n    type: stdio\n    enabled: true # why\n    cmd: "/opt/notes"\n    args:\n      - serve # what\n    envs:\n      API_KEY: ${OWN.key}\n`,
};
