// When an agent has several entries of one name: which one wins, how they merge, and what blocks the result.
import type { PolicyRule } from '../catalog/policies/rule.ts';
import { type Data, isMap } from '../formats/data.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { isBareSwitch, mergeLayers, whyRejected } from '../servers/rejection.ts';
import { type Entry, isOffInEntry } from './entry.ts';
import { type EntryList, isLive } from './entry-list.ts';
import { blockFor } from './policy.ts';

/** Higher wins: local over project over user, and within one scope the chosen file over a merged one. */
export function rankOf({ location, project }: EntryList): number {
  const scope = location.isLocal ? 20 : project === undefined ? 0 : 10;
  return scope + (location.precedence ?? Number(location.role === 'chosen'));
}

/** The part of one layer that the agent keeps for merging. */
function layerValue({ file: { location }, raw: { name, value } }: Entry): Data {
  const [key = ''] = location.facts.disabled ?? [];
  const isReduced = isMap(value) && isBareSwitch(location, value) && whyRejected(location, name, value);
  return isReduced ? { [key]: value[key] ?? null } : value;
}

/** `layers` is ordered from lowest to highest, and ends with `top`. */
function merged(top: Entry, layers: readonly Entry[]): Entry {
  const { location } = top.file;
  const { name } = top.raw;
  const value = layers.map(layerValue).reduce(mergeLayers);
  const { server, form } = readEntry(dialectOf(location), name, value) ?? {};
  const secrets = layers.flatMap((layer) => layer.server?.secrets ?? []);
  const loaded = { raw: { name, value }, server: server && { ...server, secrets }, form };
  return { ...top, loaded, disabled: top.disabled || isOffInEntry(location, value) };
}

/** A project's entry that is rejected or waits for approval does not override the others. */
function isActiveLayer({ file, isInLedger, block }: Entry): boolean {
  const isSkipped = block && !block.isAssumed && file.project !== undefined;
  return isLive(file) && !isInLedger && !isSkipped;
}

function withLayers(sameName: readonly Entry[]): Entry[] {
  // The sort is stable: of two files with equal rank, the catalog lists the winner first.
  const layers = sameName.filter(isActiveLayer).toSorted((a, b) => rankOf(b.file) - rankOf(a.file));
  const [top] = layers;
  if (!top || sameName.length === 1) return [...sameName];
  const merges = top.file.location.agent.mcp?.mergesLayers;
  const winner = merges && layers.length > 1 ? merged(top, layers.toReversed()) : top;
  return sameName.map((entry) => {
    if (entry === top) return winner;
    if (!isLive(entry.file) || entry.isInLedger) return entry;
    // Two chosen files of equal rank belong to different profiles or builds, so neither overrides the other.
    if (rankOf(entry.file) < rankOf(top.file) || (merges && isActiveLayer(entry)))
      return { ...entry, overriddenBy: winner };
    // This entry waits for approval, so evaluate it as it will be once approved.
    return merges ? merged(entry, [...layers.toReversed(), entry]) : entry;
  });
}

/** The entry as its agent loads it. */
export function asLoaded(entry: Entry): Entry {
  return entry.loaded ? { ...entry, ...entry.loaded } : entry;
}

/** Also checks the original command: the agent sees the installed path, but the rule targets the server. */
function withOriginalChecked(host: ReadHost, entry: Entry, rules: readonly PolicyRule[]): Entry {
  const { file, raw, original } = entry;
  const block = original && !entry.block && isLive(file) && blockFor(host, rules, file, raw.name, original);
  if (!block) return entry;
  const message = `This is an installed copy of a server that is not allowed. ${block.problem.message.replace(' is kept from', ' is to be kept from')}`;
  return { ...entry, block: { ...block, isAssumed: true, problem: { ...block.problem, message } } };
}

/** Keeps the order. The user's trust and approval decide which layers count, and policy then applies to the result. */
export function resolveLayers(host: ReadHost, entries: readonly Entry[], allRules: readonly PolicyRule[]): Entry[] {
  function withBlock(entry: Entry, applicable: readonly PolicyRule[]): Entry {
    const { file, raw, server } = asLoaded(entry);
    const block = isLive(file) ? blockFor(host, applicable, file, raw.name, server) : undefined;
    if (!block || (entry.block?.kind === 'switch' && entry.disabled)) return entry;
    return { ...entry, block, disabled: entry.disabled || (block.kind === 'switch' && !block.isAssumed) };
  }
  const answers = allRules.filter(({ kind }) => kind !== 'policy');
  const rules = allRules.filter(({ kind }) => kind === 'policy');
  const answered = entries.map((entry) => withBlock(entry, answers));
  // A plugin's servers have names of their own.
  const inSettings = answered.filter(({ file }) => !file.location.plugin);
  const layered = new Map(
    [...groupBy(inSettings, ({ raw }) => raw.name).values()].flatMap((sameName) =>
      withLayers(sameName).map((entry) => [entry.ref, entry] as const),
    ),
  );
  return answered.map((entry) => withOriginalChecked(host, withBlock(layered.get(entry.ref) ?? entry, rules), rules));
}
