// What a server's start changes about its findings: it shows a cure, or it settles a doubt.
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { withOlderSdk } from '../runtimes/older-sdk.ts';
import { aboutEntry, type Diagnosis, entryKey } from './finding.ts';
import type { ServerTest } from './server-test.ts';

/** A bundle's command is its publisher's, and an administrator's file is never written. */
function canCure(host: ReadHost, { original, server, install, file }: Entry): boolean {
  const isFixed = install?.kind === 'bundle' || file.location.isManaged;
  return !isFixed && withOlderSdk(original ?? server, host.platform) !== undefined;
}

export function afterStarts(
  host: ReadHost,
  diagnoses: readonly Diagnosis[],
  tests: ReadonlyMap<Entry, ServerTest>,
): Diagnosis[] {
  const keyOf = (about: Partial<Diagnosis['finding']>): string => entryKey(about, about.server);
  const tested = new Map([...tests.keys()].map((entry) => [keyOf(aboutEntry(entry)), entry]));
  return diagnoses.flatMap((found): Diagnosis[] => {
    const { finding } = found;
    const entry = tested.get(keyOf(finding));
    if (!entry) return [found];
    // Some servers speak Streamable HTTP at their old address too.
    if (finding.code === 'sse-not-spoken' && tests.get(entry)?.state === 'working') return [];
    if (finding.code !== 'needs-older-sdk' || !canCure(host, entry)) return [found];
    return [
      { finding: { ...finding, fix: 'Start it with the older SDK' }, repair: { kind: 'older-sdk', at: entry.ref } },
    ];
  });
}
