// A checkup as a file that can be sent to someone else.
import { mapDeep } from '../formats/map-deep.ts';
import { pathsOf, type ReadHost, variable, withTilde } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { asLoaded } from '../inventory/layers.ts';
import type { ListedServer } from '../inventory/server-list.ts';
import { MASK } from '../masking/mask-text.ts';
import { describeServer, hiddenValuesOf } from '../masking/secrets.ts';
import { literalPattern } from '../pattern.ts';
import { toSnakeCase } from '../words.ts';
import type { Checkup, Examination } from './checkup.ts';
import { entryKey } from './finding.ts';

export const REPORT_FORMAT = 'patchbay.report/v1';

/** Keys whose values come from fixed lists. A user named "pi" or "error" must not rewrite them. */
const FIXED = new Set([
  'id',
  'agent',
  'code',
  'severity',
  'status',
  'detectedBy',
  'heuristic',
  'state',
  'source',
  'method',
  'scope',
  'role',
  'transport',
  'marks',
  'platform',
  'time',
  'running',
  'kind',
  'signIn',
  'key',
  'fate',
]);

/** Takes out what says who the user is. Secrets are already masked. */
export function anonymize(host: ReadHost, checkup: Checkup): Checkup {
  const known = [
    pathsOf(host).basename(host.home),
    ...['USER', 'LOGNAME', 'USERNAME'].map((name) => variable(host, name)),
  ];
  const names = [...new Set(known)].flatMap((name) => (name && name.length > 1 ? [literalPattern(name)] : []));
  // A dot before it makes it a program's own folder, as in ~/.pi for a user named pi.
  const user =
    names.length > 0
      ? new RegExp(`(?<![\\p{L}\\p{N}]|[\\\\/]\\.)(${names.join('|')})(?![\\p{L}\\p{N}])`, 'giu')
      : /$^/g;
  // In a web address, @ is written as %40. A package's version is no domain.
  const email =
    /(?<![\p{L}\p{N}_.+-])[\p{L}\p{N}_.+-]{1,64}(@|%40)(?!v?\d+\.\d)[\p{L}\p{N}-]{1,63}(\.[\p{L}\p{N}-]{1,63}){0,8}\.\p{L}{2,24}(?![\p{L}\p{N}])/gu;
  const forwardHome = { home: host.home.replaceAll('\\', '/') };
  const text = (value: string, key: string): string =>
    FIXED.has(key)
      ? value
      : withTilde(forwardHome, withTilde(host, value)).replace(email, '‹email›').replace(user, '‹user›');
  const result = mapDeep(checkup, { text });
  return {
    ...result,
    agents: result.agents.map((agent, index) => ({ ...agent, name: checkup.agents[index]?.name ?? agent.name })),
  };
}

/** Keys whose texts are a server's or an agent's own words. */
const QUOTED = new Set(['output', 'cause', 'detail', 'title']);

function withOriginalHidden(listed: ListedServer, entry: Entry | undefined): ListedServer {
  const original = entry?.original && describeServer(entry.original, 'report');
  return { ...listed, installed: listed.installed && { ...listed.installed, original } };
}

/** A report hides more of a command line than a screen does, also where a server has repeated it. */
function withArgumentsHidden({ checkup, entries }: Examination): Checkup {
  const servers = new Map(
    checkup.servers.map((listed, index) => [entryKey(listed, listed.name), asLoaded(entries[index] as Entry).server]),
  );
  function hidden<T extends Partial<ListedServer>>(item: T, name = item.name): T {
    const server = servers.get(entryKey(item, name));
    if (!server) return item;
    const withoutValues = (text: string): string =>
      hiddenValuesOf(server, 'report').reduce((result, value) => result.replaceAll(value, MASK), text);
    return mapDeep(item, {
      text: (text, key) =>
        key === 'launch' ? describeServer(server, 'report') : QUOTED.has(key) ? withoutValues(text) : text,
    });
  }
  return {
    ...checkup,
    servers: checkup.servers.map((server, index) => withOriginalHidden(hidden(server), entries[index])),
    tests: checkup.tests.map((test) =>
      // A description may name the user's own folders and databases.
      hidden({ ...test, toolList: test.toolList?.map(({ description: _, ...tool }) => tool) }),
    ),
    findings: checkup.findings.map((finding) => hidden(finding, finding.server)),
  };
}

/** A checkup as it may leave this computer. The label is the person's own choice, and stays as it is. */
export function reportOf(host: ReadHost, examination: Examination, label?: string): Checkup {
  return { ...anonymize(host, withArgumentsHidden(examination)), label };
}

export function reportJson(anonymous: Checkup): string {
  return `${JSON.stringify({ schema: REPORT_FORMAT, ...mapDeep(anonymous, { key: toSnakeCase }) }, null, 2)}\n`;
}
