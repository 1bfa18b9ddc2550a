// Tells a setup.json from an agent's own settings. A faulty one must be refused: read as a paste, it would lose its
// lists of agents.
import { type Data, type DataMap, isMap, membersOf, scalarText } from '../../formats/data.ts';
import { isRegistryEntry } from '../registry.ts';

const OWN_FIELDS = ['id', 'product', 'skills', 'agents', 'scopes'];
const OWN_SERVER_FIELDS = ['agents', 'platforms', 'formerly', 'startSeconds'];

function hasAny(data: Data | undefined, fields: readonly string[]): boolean {
  return isMap(data) && fields.some((field) => field in data);
}

/** VS Code's own file has `servers` and `inputs` too, and other agents' have `version: 1`. */
function hasManifestFields(data: DataMap, servers: readonly (Data | undefined)[]): boolean {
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
  const { server, servers } = data;
  // A vendor's server.json is packaged under the name setup.json, and the registry's API wraps an entry in `server`.
  if ([data, server].some(isRegistryEntry)) return false;
  // Version 1 has one `server`. OpenCode's key of that name has no `name`.
  const own =
    servers === undefined ? [server].filter((one) => hasAny(one, ['name'])) : membersOf(servers).map(([, one]) => one);
  const hasServers = servers !== undefined || own.length > 0;
  if (fileName === 'setup.json') return hasAny(data, ['version', 'server', 'servers']) || hasManifestFields(data, own);
  if ('version' in data && ('product' in data || (data.version === 2 && 'id' in data))) return true;
  return hasServers ? hasManifestFields(data, own) : 'product' in data && 'server' in data;
}
