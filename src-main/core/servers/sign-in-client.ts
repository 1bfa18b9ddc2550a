// Reads and writes a publisher's registered OAuth client, under each agent's own keys.
import type { ClientKeys } from '../catalog/sign-in.ts';
import { type Data, type DataPath, scalarText, valueAt, withEdit } from '../formats/data.ts';

export interface OAuthClient {
  clientId: string;
  /** The local address that the browser is redirected to. */
  redirectUri?: string;
  scopes?: readonly string[];
}

/** The only form of redirect address that works in every agent that lets us choose the port. */
export function redirectTo(port: number | string): string {
  return `http://localhost:${port}/callback`;
}

export function portOf({ redirectUri = '' }: OAuthClient): number | undefined {
  return (URL.canParse(redirectUri) && Number(new URL(redirectUri).port)) || undefined;
}

export function clientPaths({ id, port, redirect, scopes, enabled }: ClientKeys): DataPath[] {
  return [id, port, redirect, scopes, enabled].filter((path) => path !== undefined);
}

export function readClient(keys: ClientKeys, entry: Data | undefined): OAuthClient | undefined {
  const at = (path: DataPath | undefined): Data | undefined => path && valueAt(entry, path);
  const clientId = scalarText(at(keys.id));
  if (clientId === '') return undefined;
  const port = scalarText(at(keys.port));
  const redirectUri = scalarText(at(keys.redirect)) || (port && redirectTo(port));
  const scopes = [at(keys.scopes) ?? []].flat().flatMap((text) => scalarText(text).match(/[^\s,]+/g) ?? []);
  return { clientId, ...(redirectUri && { redirectUri }), ...(scopes.length > 0 && { scopes }) };
}

export function withClient(keys: ClientKeys, entry: Data | undefined, client: OAuthClient): Data | undefined {
  const scopes = client.scopes && (keys.areScopesText ? client.scopes.join(' ') : [...client.scopes]);
  const fields: [DataPath | undefined, Data | undefined][] = [
    [keys.enabled, true],
    [keys.id, client.clientId],
    [keys.redirect, client.redirectUri],
    [keys.port, portOf(client)],
    [keys.scopes, scopes],
  ];
  let result = entry;
  for (const [path, value] of fields) if (path && value !== undefined) result = withEdit(result, { path, value });
  return result;
}
