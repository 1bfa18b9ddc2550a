// Made-up archives of Node and uv, for tests that are about getting a runtime and not about what it does.
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { archiveName, UV_VERSION } from '../../src-main/core/runtimes/official-builds.ts';
import { createMemoryHost } from '../../src-main/core/testing/memory-host.ts';
import type { Sandbox } from '../support/sandbox.ts';
import { type Archive, NODE_VERSION, type Runtimes } from './runtimes.ts';

type Members = Record<string, string | Buffer | { link: string }>;

const BLOCK = 512;

function tarOf(members: Members): Buffer {
  const entries = Object.entries(members).map(([name, member]) => {
    const linkpath = typeof member === 'object' && 'link' in member ? member.link : undefined;
    const content = Buffer.from(linkpath ? '' : (member as string));
    const entry = Buffer.alloc(BLOCK + Math.ceil(content.length / BLOCK) * BLOCK);
    const type = linkpath ? 'SymbolicLink' : 'File';
    new Header({ path: `top/${name}`, type, linkpath, mode: 0o755, size: content.length }).encode(entry);
    content.copy(entry, BLOCK);
    return entry;
  });
  return gzipSync(Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)]), { level: 1 });
}

function archiveOf(box: Sandbox, kind: 'node' | 'uv', version: string, members: Members): Archive {
  const name = archiveName(createMemoryHost({ platform: 'linux' }), kind, version, process.arch) as string;
  const file = box.write(`../${name}`, tarOf(members));
  return { version, name, file, sha256: createHash('sha256').update(fs.readFileSync(file)).digest('hex') };
}

/** Its Node.js hands over to the one that runs the tests. `more` goes into that archive. */
export function tinyRuntimes(box: Sandbox, more: Members = {}): Runtimes {
  const node = archiveOf(box, 'node', NODE_VERSION, {
    'bin/node': `#!/bin/sh\nexec '${process.execPath}' "$@"\n`,
    'bin/npx': { link: '../lib/node_modules/npm/bin/npx-cli.js' },
    'lib/node_modules/npm/bin/npx-cli.js': '',
    'lib/large': randomBytes(200_000),
    ...more,
  });
  const says = `#!/bin/sh\necho uv ${UV_VERSION}\n`;
  const uv = archiveOf(box, 'uv', UV_VERSION, { uv: says, uvx: says });
  return { node, uv, python: { ...uv, name: 'none' } };
}
