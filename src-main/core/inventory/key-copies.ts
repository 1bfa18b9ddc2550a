// Copies of the agents' files that hold a key which is being moved: an agent's own backups, and those made by hand.
import type { AgentDefinition } from '../catalog/definition.ts';
import { pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { findAll } from '../host/path-template.ts';
import { isDistinctive } from '../masking/find-keys.ts';
import { type MovedKey, pathsWithKeys } from '../store/keys-in-history.ts';

/** A key that could be an ordinary word is not looked for, since it could not be told from one. */
function withDistinctiveKeys(host: ReadHost, paths: readonly string[], moved: readonly MovedKey[]): Promise<string[]> {
  return pathsWithKeys(
    host,
    [...new Set(paths)],
    moved.filter(({ key }) => isDistinctive(key)),
  );
}

export async function findAgentBackups(
  host: ReadHost,
  agents: readonly AgentDefinition[],
  moved: readonly MovedKey[],
): Promise<string[]> {
  const each = await Promise.all(agents.map(({ mcp, home }) => findAll(host, mcp?.backups ?? [], { home })));
  return withDistinctiveKeys(host, each.flat(), moved);
}

/** The files beside these whose names begin alike, such as `mcp.json.bak` or `config copy.toml`. */
export async function findCopiesBeside(
  host: ReadHost,
  files: readonly string[],
  moved: readonly MovedKey[],
): Promise<string[]> {
  const { parse, join } = pathsOf(host);
  const each = files.map(async (file) => {
    const { dir, name } = parse(file);
    const names = (await quietly(host.files.list(dir))) ?? [];
    return names.filter((other) => other.startsWith(name)).map((other) => join(dir, other));
  });
  return withDistinctiveKeys(
    host,
    (await Promise.all(each)).flat().filter((path) => !files.includes(path)),
    moved,
  );
}
