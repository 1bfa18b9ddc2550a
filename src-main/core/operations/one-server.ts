// One server of an overview, in the detail that its page needs.

import type { ServerTest } from '../checkup/server-test.ts';
import { offeredToolsOf } from '../checkup/tool-verdicts.ts';
import { plainCauseOf } from '../checkup/verdict.ts';
import { isInstalled } from '../detect/detection.ts';
import { showInvisible, showOnOneLine } from '../formats/invisible.ts';
import type { ReadHost } from '../host/host.ts';
import { findData, type ServerData } from '../inventory/code-folder.ts';
import type { Entry } from '../inventory/entry.ts';
import { isLive, mayHideServer } from '../inventory/entry-list.ts';
import { originalServer } from '../inventory/installed-entries.ts';
import { asLoaded } from '../inventory/layers.ts';
import { findFilledInEntry } from '../inventory/placeholders.ts';
import { isOverrideEntry } from '../inventory/project-switch.ts';
import { variantsOf } from '../inventory/server-list.ts';
import { serverWithKeys, withStoredKeys } from '../inventory/stored-keys.ts';
import { isToolOff, ruledTools } from '../inventory/tool-switches.ts';
import { describeServer, describeValue, maskReferences, maskServer } from '../masking/secrets.ts';
import { withoutWrapper } from '../servers/launcher.ts';
import { describeLimit, LIMIT_NAMES, readLimits } from '../servers/limits.ts';
import { namedValuesOf, type Server } from '../servers/server.ts';
import { count, listOf } from '../words.ts';
import { describeKeys, type ListedKey } from './keys.ts';
import { keysInLine } from './line-keys.ts';
import type { OverviewEntry, Reading } from './overview.ts';

export interface ServerEntry extends OverviewEntry {
  /** Its limits, in words. */
  limits?: string[];
  /** The tools that are switched off in it, of those that a test has listed or a switch names. */
  toolsOff?: string[];
  /** It is no server, but a project's switch that its agent does not read yet. */
  isSwitchOnly?: boolean;
}

function changedToolNames(test: ServerTest | undefined): string[] {
  const offered = (test && offeredToolsOf(test)) ?? [];
  return offered.flatMap(({ tool, rawName }) => (tool.name === rawName ? [] : [tool.name]));
}

/** A variable or a header. */
interface NamedValue {
  name: string;
  value: string;
}

/** Every value in it is masked. */
export interface ServerDetail {
  /** Exactly as the files have it, for tasks. */
  name: string;
  entries: ServerEntry[];
  /** The id of the entry that stands for the server: one of the commonest form. Absent when no agent can use its entry. */
  mainId?: string;
  /** The main entry's. */
  named: NamedValue[];
  /** Where each key is. `isInLine`: the main entry has exactly one key of this name, in an argument or its address. */
  keys: (ListedKey & { isInLine?: boolean })[];
  /** The files that cannot be read and may have the server in them. */
  unreadable: { agent: string; path: string }[];
  /** The installed agents that have settings in the main entry's scope. */
  possibleAgents: string[];
  /** The tools whose name is shown with a hidden or made-up part. A switch needs the server's own name. */
  unswitchableTools?: string[];
  /** The files that it has written beside its code. */
  data: ServerData[];
}

export interface OneServer {
  detail: ServerDetail;
  /** The main entry's server, with its secrets and masked. */
  main?: { server: Server; masked: Server };
}

/** A server can have hundreds of tools, which its page lists elsewhere. */
function briefly(tools: readonly string[] | undefined): readonly string[] | undefined {
  return tools && tools.length > 3 ? [count(tools.length, 'tool')] : tools;
}

function limitsOf(entry: Entry): string[] {
  const whole = { ...readLimits(entry.file.location, entry.form, entry.raw.value), ...ruledTools(entry) };
  const limits = { ...whole, blockedTools: briefly(whole.blockedTools), allowedTools: briefly(whole.allowedTools) };
  return LIMIT_NAMES.filter((limit) => limits[limit] !== undefined).map((limit) =>
    showInvisible(
      limit === 'blockedTools' ? `${listOf(limits.blockedTools ?? [])} switched off` : describeLimit(limits, limit),
    ),
  );
}

function toolsBlockedIn(entry: Entry): readonly string[] {
  const { file, form, raw } = asLoaded(entry);
  return [readLimits(file.location, form, raw.value), ruledTools(entry)].flatMap(
    ({ blockedTools = [] }) => blockedTools,
  );
}

function namedValues(server: Server | undefined): NamedValue[] {
  const named = Object.entries(server ? namedValuesOf(server) : {});
  return named.map(([name, value]) => ({ name, value: showInvisible(maskReferences(describeValue(value))) }));
}

/** `name` is as the overview shows it. */
function entriesNamed({ overview, entries }: Reading, name: string): { listed: OverviewEntry; entry: Entry }[] {
  return overview.servers
    .filter((listed) => listed.name === name)
    .map((listed) => ({ listed, entry: entries.get(listed.id) as Entry }));
}

export async function readOneServer(host: ReadHost, reading: Reading, shownName: string): Promise<OneServer> {
  const { inventory, checkup, tests } = reading.examination;
  const found = entriesNamed(reading, shownName);
  const entries = found.map(({ entry }) => entry);
  const name = entries[0]?.ref.name ?? shownName;
  // The user's own entries come first, and stand for the server before any other project's or a plugin's.
  const inSettings = entries.filter(({ file }) => !file.location.plugin);
  const candidates = inSettings[0]
    ? inSettings.filter(({ seenFrom }) => seenFrom === inSettings[0]?.seenFrom)
    : entries;
  const main = variantsOf(candidates)
    .map(([first]) => first)
    .find((entry) => entry && !findFilledInEntry(host, entry, entries));
  const meant = main && originalServer(main);
  const server = meant && withoutWrapper(meant);
  const masked = server && maskServer(server);
  const inLine = server ? keysInLine(server) : [];
  const installed = checkup.agents.filter(isInstalled).map(({ id }) => id);
  const tools = [
    ...new Set(entries.flatMap((entry) => [...(tests.get(entry)?.tools ?? []), ...toolsBlockedIn(entry)])),
  ];
  const detail: ServerDetail = {
    name,
    entries: found.map(({ listed, entry }) => ({
      ...listed,
      limits: limitsOf(entry),
      isSwitchOnly: isOverrideEntry(entry) || undefined,
      toolsOff: tools.filter((tool) => isToolOff(entry, tool)).map(showOnOneLine),
    })),
    unswitchableTools: [
      ...entries.flatMap((entry) => changedToolNames(tests.get(entry))),
      ...tools.filter((tool) => showOnOneLine(tool) !== tool).map(showOnOneLine),
    ],
    mainId: server && found.find(({ entry }) => entry === main)?.listed.id,
    named: namedValues(masked),
    keys: (await describeKeys(host, inventory, entries)).map((key) => ({
      ...key,
      isInLine: inLine.filter((own) => own.name === key.name).length === 1,
    })),
    unreadable: inventory.files
      .filter((file) => isLive(file) && mayHideServer(file, name))
      .map(({ ref: { agent, path } }) => ({ agent, path }))
      .filter(({ agent, path }) => checkup.files.some((file) => file.agent === agent && file.path === path)),
    possibleAgents: inventory.agents
      .filter(({ id, mcp }) => main && mcp?.[main.ref.scope] && installed.includes(id))
      .map(({ id }) => id),
    data: await findData(host, entries),
  };
  return { detail, main: server && masked && { server, masked } };
}

/** What a server's page hides of one entry. */
export interface RevealedEntry {
  launch?: string;
  named: NamedValue[];
  /** The keys in its arguments or address. */
  inLine: NamedValue[];
  /** The server's own words in its last failed test. */
  cause?: string;
}

/** By the entries' ids, for an owner who asks to see the values. */
export async function revealServer(
  host: ReadHost,
  reading: Reading,
  name: string,
): Promise<Record<string, RevealedEntry>> {
  const found = entriesNamed(reading, name);
  // A key can change in the keychain without any file telling, so it is read again.
  const fresh = await withStoredKeys(
    host,
    found.map(({ entry }) => ({ ...entry, keys: undefined })),
  );
  const revealed = found.map(({ listed, entry }, index) => {
    const server = serverWithKeys(fresh[index] as Entry);
    const inLine = (server ? keysInLine(server) : []).map((key) => ({
      name: key.name,
      value: showInvisible(maskReferences(key.text)),
    }));
    const cause = plainCauseOf(reading.examination.tests.get(entry)?.problem);
    return [
      listed.id,
      { launch: server && describeServer(server, 'owner'), named: namedValues(server), inLine, cause },
    ];
  });
  return Object.fromEntries(revealed);
}
