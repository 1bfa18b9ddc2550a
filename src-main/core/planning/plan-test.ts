// The test that comes before a plan's files are written: what it starts, and the one call that it may make.
import { showOnOneLine } from '../formats/invisible.ts';
import { groupBy } from '../group-by.ts';
import type { ReadHost } from '../host/host.ts';
import { type Entry, keyCheckOf } from '../inventory/entry.ts';
import { isShared } from '../inventory/entry-list.ts';
import { withInstalls } from '../inventory/installed-entries.ts';
import { describeServer } from '../masking/secrets.ts';
import type { Problem } from '../problem.ts';
import { runnerRequestOf } from '../runtimes/runner-cache.ts';
import { containsText, isOurs } from '../store/owned-entry.ts';
import { plannedEntries } from './planned-entries.ts';
import { type Preparation, type Step, withPrivateData } from './step.ts';

function isOtherVersion(old: Entry, next: Entry): boolean {
  if (old.install) return !old.install.isBridge && !containsText(next.raw.value, old.install.id);
  const [before, after] = [old, next].map(({ server }) => server && runnerRequestOf(server));
  return before?.version !== undefined && before.name === after?.name && before.version !== after.version;
}

/** For each server that gets another version, one entry as it is now. */
async function formerVersions(host: ReadHost, steps: readonly Step[], next: readonly Entry[]): Promise<Entry[]> {
  const present = await withInstalls(
    host,
    steps.flatMap((step) => plannedEntries(step, 'before')),
  );
  // An entry that came with a project can run anything, and nobody has approved it here.
  const mayStart = ({ file, owned, server }: Entry): boolean => !isShared(file) || isOurs(owned, server);
  const replaced = present
    .filter(mayStart)
    .filter((old) =>
      next.some((entry) => entry.file === old.file && entry.ref.name === old.ref.name && isOtherVersion(old, entry)),
    );
  return [...groupBy(replaced, ({ ref }) => ref.name).values()].map(([old]) => ({ ...old, owned: undefined }));
}

export function describeCall(entry: Entry): string[] {
  const check = keyCheckOf(entry);
  const inputs = check?.arguments ? ` ${JSON.stringify(check.arguments)}` : '';
  return check ? [showOnOneLine(`${entry.ref.name}: ${check.tool}${inputs}`)] : [];
}

/** A server that is off in every agent is not started, so a test that was asked for says nothing of it. */
export function untestedWarnings(steps: readonly Step[]): Problem[] {
  const entries = steps.filter(({ state }) => state === 'ready').flatMap((step) => plannedEntries(step));
  return [...groupBy(entries, ({ ref }) => ref.name)]
    .filter(([, own]) => own.every(({ disabled }) => disabled))
    .map(([name]) => ({
      code: 'not-tested',
      message: `${showOnOneLine(name)} is switched off, so it is not tested, and its tools are not looked at.`,
      hint: 'Test it when you switch it on.',
    }));
}

export async function planTest(host: ReadHost, steps: readonly Step[], isWanted: boolean): Promise<Preparation[]> {
  const entries = steps.flatMap((step) => plannedEntries(step)).filter(({ disabled }) => !disabled);
  const servers = entries.flatMap(({ server }) => server ?? []);
  if (servers.length === 0) return [];
  const former = await formerVersions(host, steps, entries);
  const calls = [...new Set(entries.flatMap(describeCall))];
  const isOne = new Set(servers.map(({ name }) => name)).size === 1;
  const verb = servers.every(({ transport }) => transport !== 'stdio') ? 'Connect to' : 'Start';
  const use =
    calls.length > 0 ? ', and uses only the one that its setup names, to try your key' : ' and uses none of them';
  const comparison = former.length > 0 ? ' The version in use is started too, to show which tools change.' : '';
  const launched = [...servers, ...former.flatMap(({ server }) => server ?? [])];
  const preparation: Preparation = {
    id: 'test',
    kind: 'test',
    state: isWanted ? 'ready' : 'declined',
    title: `${verb} ${isOne ? 'it' : 'each'} once`,
    detail: `This lists its tools${use}. If it fails, nothing is written.${comparison}`,
    launches: [...new Set(launched.map((server) => describeServer(server)))],
    ...(calls.length > 0 && { calls }),
    paths: [...new Set(entries.map(({ ref }) => ref.path))],
  };
  return [withPrivateData(preparation, { work: { kind: 'test', entries, former } })];
}
