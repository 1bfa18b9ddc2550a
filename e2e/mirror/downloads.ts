// The download sites of Node and uv, and the list that uv downloads a Python from.
import { file, json, type Reply, text } from './reply.ts';
import type { Archive, Runtimes } from './runtimes.ts';

export const PYTHON_LIST = '/python/downloads.json';

const checksumLine = ({ sha256, name }: Archive) => `${sha256}  ${name}\n`;

function nodeReleases({ version }: Archive) {
  const shared = { files: ['linux-x64'], security: false };
  return [
    // Made up, and has no archive: whoever wants long-term support must pass it by.
    { version: 'v25.99.0', date: '2026-06-01', ...shared, lts: false },
    { version: `v${version}`, date: '2026-05-21', ...shared, lts: 'Krypton' },
  ];
}

function pythonList({ version, name, sha256 }: Archive, url: string) {
  const [major, minor, patch] = version.split('.').map(Number);
  return {
    [`cpython-${version}-linux-x86_64-gnu`]: {
      name: 'cpython',
      arch: { family: 'x86_64', variant: null },
      os: 'linux',
      libc: 'gnu',
      major,
      minor,
      patch,
      prerelease: '',
      url: `${url}/python/${name}`,
      sha256,
      variant: null,
    },
  };
}

export async function answerDownload(path: string, url: string, runtimes?: Runtimes): Promise<Reply | undefined> {
  if (!runtimes) return path === PYTHON_LIST ? json({}) : undefined;
  const { node, uv, python } = runtimes;
  switch (path) {
    case '/node/index.json':
      return json(nodeReleases(node));
    case `/node/v${node.version}/SHASUMS256.txt`:
      // Another file comes first, as in the real list.
      return text(`${'0'.repeat(64)}  node-v${node.version}-aix-ppc64.tar.gz\n${checksumLine(node)}`);
    case `/node/v${node.version}/${node.name}`:
      return file(node.file);
    case `/uv/${uv.version}/${uv.name}.sha256`:
      return text(checksumLine(uv));
    case `/uv/${uv.version}/${uv.name}`:
      return file(uv.file);
    case PYTHON_LIST:
      return json(pythonList(python, url));
    case `/python/${python.name}`:
      return file(python.file);
    default:
      return undefined;
  }
}
