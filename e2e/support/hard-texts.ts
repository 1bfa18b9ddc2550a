// Texts of a given length that make a careless reader slow: each repeats what one of its patterns looks for.
const ENTRY = '{"mcpServers":{"notes":{"command":"npx","args":["-y","notes-mcp"],"env":{"KEY":"<YOUR_KEY>"}}}}';
const PROSE = 'Add this to its settings, as [the page](https://example.com/docs) says, and don’t forget `--flag`.\n';
const section = (index: number) =>
  `## Agent ${index}\n\n${PROSE.replace('Add', `Add ${index}`).repeat(30)}\n\`\`\`json\n${ENTRY.replace('KEY>', `KEY_${index}>`)}\n\`\`\`\n\n\`\`\`sh\nclaude mcp add notes -e KEY=your-key-${index} -- npx -y notes-mcp\n\`\`\`\n\n`;

const repeated =
  (unit: string, before = '', after = '') =>
  (length: number) =>
    before + unit.repeat(Math.floor((length - before.length - after.length) / unit.length)) + after;

const numbered =
  (line: (index: number) => string, before = '', after = '') =>
  (length: number) => {
    const count = Math.floor((length - before.length - after.length) / line(999_999).length);
    return before + Array.from({ length: count }, (_, index) => line(100_000 + index)).join('') + after;
  };

const manyLongValues = (unit: string) =>
  numbered((index) => `{"n${index}":{"command":"npx","args":["${unit.repeat(30_000 / unit.length)}"]}}\n`);

export const HARD_TEXTS: Record<string, (length: number) => string> = {
  'a README': numbered(section),
  prose: numbered((index) => `It’s line ${index} of some prose, and nothing more.\n`),
  'a banner of slashes': repeated('/', '', `\n${ENTRY}`),
  'one JSON file': numbered((index) => `"key${index}": [1.10, "a"],\n`, '{\n', ENTRY.slice(1)),
  'one TOML file': numbered(
    (index) => `[t${index}]\na = [1.10, "some more text"]\n`,
    '[mcp_servers.notes]\ncommand = "npx"\n',
  ),
  'one YAML file': numbered((index) => `k${index}: [1.10, a]\n`, 'mcpServers:\n  notes:\n    command: npx\n'),
  'many servers': numbered((index) => `{"n${index}":{"command":"c${index}"}}\n`),
  'many variables': numbered((index) => `export A${index}=b\nnpx a-mcp\n`),
  'many registry inputs': numbered(
    (index) => `{"name":"A${index}"},`,
    '{"name":"a/b","packages":[{"registryType":"oci","identifier":"a","environmentVariables":[',
    '{"name":"B"}]}]}',
  ),
  'install links': repeated(`cursor://a/mcp/install?name=a&config=${Buffer.from(ENTRY).toString('base64')}\n`),
  'continued lines': repeated('npx a-mcp b \\\n'),
  'open brackets': repeated('{"url":    [\n'),
  'keys without values': repeated('some-long-key:\n'),
  'one long word': repeated('a'),
  'one long address': repeated('a/', 'https://'),
  'one long query': repeated('url=a:&', 'https://a/mcp/install?'),
  spaces: repeated(' ', 'a', 'b'),
  'blank lines': repeated('           \n', '{"url":', '1}'),
  quotes: repeated('"\\', '{"url":'),
  backticks: repeated('` '),
  'escape sequences': repeated('\x1b[1;'),
  'long commands': numbered((index) => `claude mcp add a${index} --x ${'<a -e '.repeat(5000)}\n`),
  'values full of brackets': manyLongValues('<[{$('),
  'values full of paths': manyLongValues('/a:x,'),
  'values full of addresses': manyLongValues('://a:'),
  'values full of examples': manyLongValues('your_key '),
  'values full of capitals': manyLongValues('A'),
};
