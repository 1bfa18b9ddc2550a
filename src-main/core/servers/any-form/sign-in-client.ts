// Finds the OAuth client in an entry in any agent's format.
import { listAgents } from '../../catalog/catalog.ts';
import { type Data, type DataMap, isEmpty, isMap, withEdit } from '../../formats/data.ts';
import { clientPaths, type OAuthClient, readClient } from '../sign-in-client.ts';

interface FoundClient {
  oauth?: OAuthClient;
  /** The entry without the fields that `oauth` carries. A client secret is not carried, so it stays here. */
  rest: DataMap;
}

/** Flattens the rest of `oauth` or `auth` into keys such as `oauth.clientSecret`, so that a warning can name each. */
function withEachSetting(rest: DataMap): DataMap {
  const pairs = Object.entries(rest).flatMap(([key, value]): [string, Data][] =>
    isMap(value) && /^o?auth/i.test(key)
      ? Object.entries(value).map(([inner, setting]) => [`${key}.${inner}`, setting])
      : [[key, value]],
  );
  return Object.fromEntries(pairs);
}

export function findClient(entry: DataMap): FoundClient {
  const spellings = listAgents().flatMap(({ mcp }) => mcp?.signIn?.client ?? []);
  const readings = spellings.flatMap((keys) => {
    const client = readClient(keys, entry);
    return client ? [{ keys, client }] : [];
  });
  const oauth: OAuthClient = Object.assign({}, ...readings.map(({ client }) => client));
  // A client id that refers to an environment variable cannot be written for every agent.
  if (readings.length === 0 || /\$\{(?!input:)|\{env:/.test(oauth.clientId)) return { rest: entry };
  let rest: Data | undefined = entry;
  for (const path of readings.flatMap(({ keys }) => clientPaths(keys))) {
    const [key = ''] = path as string[];
    if (isMap(rest) && key in rest) rest = withEdit(rest, { path });
    if (isMap(rest) && isEmpty(rest[key])) rest = withEdit(rest, { path: [key] });
  }
  return { oauth, rest: withEachSetting(rest as DataMap) };
}
