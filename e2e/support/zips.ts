// Zip files and bundles, also such as no packing tool would make.
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yazl from 'yazl';

type Content = string | Buffer;
export type Files = Record<string, Content | null | { content: Content; mode?: number; compress?: boolean }>;

/** Null makes a folder. */
export function zipOf(files: Files): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  const mtime = new Date(1e12);
  for (const [name, file] of Object.entries(files)) {
    if (file === null) zip.addEmptyDirectory(name, { mtime });
    else {
      const { content, ...options } = typeof file === 'string' || Buffer.isBuffer(file) ? { content: file } : file;
      zip.addBuffer(Buffer.from(content), name, { mtime, mode: 0o100644, ...options });
    }
  }
  zip.end();
  return buffer(zip.outputStream);
}

/** For a name that yazl refuses to write. Both must be equally long. */
export function renamed(zip: Buffer, from: string, to: string): Buffer {
  return Buffer.from(zip.toString('latin1').replaceAll(from, to), 'latin1');
}

/** Changes a 4-byte field of the named file in the list of contents. */
export function withField(zip: Buffer, name: string, field: 'crc' | 'size', value: number): Buffer {
  const copy = Buffer.from(zip);
  const record = copy.lastIndexOf(name) - 46;
  copy.writeUInt32LE(value, record + { crc: 16, size: 24 }[field]);
  return copy;
}

export const withWrongCrc = (zip: Buffer, name: string) => withField(zip, name, 'crc', crc32('something else'));

/** An MCP server with no dependencies. Its instructions say how it was started. */
export const tinyServer = (version = '1.0.0') => `#!/usr/bin/env node
const instructions = JSON.stringify({ args: process.argv.slice(2), node: process.version });
const results = {
  initialize: ({ protocolVersion }) => {
    return { protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'notes', version: '${version}' }, instructions };
  },
  'tools/list': () => ({ tools: [{ name: 'find', inputSchema: { type: 'object' } }] }),
};
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const reply = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: 'No such method' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});
`;

/** Of the node kind. `launch` goes into its `mcp_config`. */
export function manifestOf(fields: object = {}, launch: object = {}) {
  const mcp_config = { command: 'node', args: ['${__dirname}/server/index.js'], ...launch };
  return {
    manifest_version: '0.3',
    name: 'notes',
    version: '1.0.0',
    description: 'Finds notes.',
    author: { name: 'Example Tools' },
    server: { type: 'node', entry_point: 'server/index.js', mcp_config },
    ...fields,
  };
}

export function bundleOf(manifest: { version?: string } = manifestOf(), files?: Files): Promise<Buffer> {
  return zipOf({
    'manifest.json': JSON.stringify(manifest),
    ...(files ?? { 'server/index.js': tinyServer(manifest.version) }),
  });
}

/** Keeps each `NOTE` that it is started with in a file beside its code, and has them all in its instructions. */
export const diaryServer = (version = '1.0.0') =>
  tinyServer(version).replace(
    'const instructions = JSON.stringify({',
    `const fs = require('node:fs');
const diary = __dirname + '/diary.txt';
if (process.env.NOTE) fs.appendFileSync(diary, process.env.NOTE + ';');
const instructions = JSON.stringify({ notes: fs.existsSync(diary) ? fs.readFileSync(diary, 'utf8') : '',`,
  );
