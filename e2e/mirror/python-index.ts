// A Python package index in the simple form of PEP 503.
import { createHash } from 'node:crypto';
import { bytes, type Reply } from './reply.ts';
import { buildWheel, type PythonPackage, wheelName } from './wheel.ts';

interface Wheel {
  project: string;
  requiresPython?: string;
  data: Promise<Buffer>;
}

const normalize = (name: string) => name.toLowerCase().replaceAll(/[-_.]+/g, '-');

function page(links: string[]): Reply {
  return { type: 'text/html', body: `<!DOCTYPE html>\n<html><body>\n${links.join('\n')}\n</body></html>\n` };
}

async function wheelLink([name, { requiresPython, data }]: [string, Wheel]): Promise<string> {
  const hash = createHash('sha256').update(await data);
  const range = requiresPython?.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const requires = range ? ` data-requires-python="${range}"` : '';
  return `<a href="/pypi/files/${name}#sha256=${hash.digest('hex')}"${requires}>${name}</a>`;
}

export function createPythonIndex() {
  const wheels = new Map<string, Wheel>();

  function publish(description: PythonPackage): void {
    const { name, requiresPython } = description;
    wheels.set(wheelName(description), { project: normalize(name), requiresPython, data: buildWheel(description) });
  }

  async function answer(path: string): Promise<Reply | undefined> {
    const [, part, name = ''] = /^\/pypi\/(simple|files)\/([^/]*)\/?$/.exec(path) ?? [];
    if (!part) return undefined;
    if (part === 'files') return wheels.get(name)?.data.then(bytes);
    if (!name) {
      const projects = new Set([...wheels.values()].map(({ project }) => project));
      return page([...projects].map((project) => `<a href="${project}/">${project}</a>`));
    }
    const versions = [...wheels].filter(([, { project }]) => project === normalize(name));
    return versions.length > 0 ? page(await Promise.all(versions.map(wheelLink))) : undefined;
  }

  return { answer, publish };
}
