// Tells a setup.json from an agent's own settings. A faulty one must be refused: read as a paste, it would lose its
// lists of agents.

import { type Data, type DataMap, isMap, scalarText } from '../../formats/data.ts';
import { isRegistryEntry } from '../registry.ts';

const OWN_FIELDS = ['id', 'product', 'skills', 'agents', 'scopes'];
const OWN_SERVER_FIELDS = ['agents', 'platforms', 'formerly', 'startSeconds'];

function hasAny(data: Data | undefined, fields: readonly string[]): boolean {
  return isMap(data) && fields.some((field) => field in data);
}

/** VS Code's own file has `servers` and `inputs` too, and other agents' have `version: 1`. */
function hasManifestFields(data: DataMap, servers: readonly Data[]): boolean {
  return (
    hasAny(data, OWN_FIELDS) ||
    /^([2-9]|\d\d+)$/.test(scalarText(data.version)) ||
    scalarText(data.$schema).endsWith('/setup.json') ||
    servers.some((server) => hasAny(server, OWN_SERVER_FIELDS)) ||
    (Array.isArray(data.inputs) && data.inputs.some((input) => hasAny(input, ['label'])))
  );
}

export function isManifest(data: Data | undefined, fileName?: string): boolean {
  if (!isMap(data)) return false;
  const isNamedSo = fileName === 'setup.json';
  if ('servers' in data)
    return isNamedSo || hasManifestFields(data, isMap(data.servers) ? Object.values(data.servers) : []);
  if ('product' in data) return isNamedSo || 'server' in data || 'version' in data;
  // Version 1 has one `server`. OpenCode's key of that name has no `name`, and the registry's API wraps an entry in it.
  const { server } = data;
  return (
    isMap(server) && 'name' in server && !isRegistryEntry(server) && (isNamedSo || hasManifestFields(data, [server]))
  );
}
