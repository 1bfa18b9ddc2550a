// The engine's one reading of the computer, and whether it is still current.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ProbeChoices, RunningTest } from '../../../src-preload/views.ts';
import { quietly } from '../../core/operations/index.ts';
import { type Reading, readOverview } from '../../core/operations/overview.ts';
import type { Context } from './context.ts';
import { type FileWatch, watchReads } from './file-watch.ts';
import { type FoundAgents, type FullScan, scannerOf } from './handlers/scan.ts';
import { restoredViewOf } from './places.ts';
import { perMount } from './request.ts';
import { runningTestsOf } from './running-tests.ts';

type Choices = ProbeChoices & { withProject: boolean; everywhere?: boolean };

interface LiveOverview {
  /** For the window. It also looks for agents again, unless the window asks because `hasChanged` told it to. */
  refresh(choices: Choices): Promise<Reading>;
  /** The reading that began while the page loaded, if there is one that the window has not had. */
  first(): Promise<Reading | undefined>;
  /** Whether a new reading could differ from the one that the window has. */
  hasChanged(): Promise<boolean>;
  /** The reading that the window has. */
  shown(): Promise<Reading>;
  /** The files as they are now. The agents' commands may not have answered yet, unless it waits for them. */
  readNow(options?: { waitsForAgents: boolean }): Promise<Reading>;
}

interface WatchedReading {
  reading: Reading;
  watch: FileWatch;
  found: FoundAgents;
  testing: readonly RunningTest[];
  endMs: number;
  tookMs: number;
}

/** After a reading, the engine rests for this many times as long before a busy file makes it read again. */
const REST_FACTOR = 20;
const SHORTEST_REST_MS = 2000;
/** While tests run, a slower reading than this is followed by a rest, or readings would leave the tests no time. */
const QUICK_READING_MS = 200;
const TESTING_REST_FACTOR = 4;
const JUST_WRITTEN_MS = 1000;
/** How long a writer may pause between two parts of a file. */
const WRITE_PAUSE_MS = 200;
const HALF_WRITTEN_RETRIES = 3;
/** Agents' commands can keep every core busy, so at launch the window is drawn first. */
const FIRST_PROBE_DELAY_MS = 150;
/** A reading that ended this recently is as current as a new one would be on its arrival. */
const JUST_READ_MS = 50;

/** A file that is being written in place cannot be parsed for a moment, which is no finding. */
async function hasHalfWrittenFile({ examination }: Reading, watch: FileWatch): Promise<boolean> {
  const unreadable = examination.inventory.files.flatMap(({ read, target }) => (read.ok ? [] : [target]));
  const infos = await Promise.all(unreadable.map((path) => quietly(watch.host.files.stat(path))));
  if (!infos.some((info) => info && Date.now() - info.modifiedMs < JUST_WRITTEN_MS)) return false;
  await sleep(WRITE_PAUSE_MS);
  return (await watch.changedPaths()).some((path) => unreadable.includes(path));
}

function createLiveOverview(context: Context): LiveOverview {
  const { machine, options } = context;
  const salt = crypto.randomUUID();
  /** Paths whose change left the overview as it was, such as a file in which an agent also keeps its history. */
  const busy = new Set<string>();
  let choices: Choices = { versionProbe: options.versionProbe !== false, statusCommands: false, withProject: false };
  let scan: FullScan | undefined;
  let latest: Promise<WatchedReading> | undefined;
  /** The changed paths for which `hasChanged` last said yes. */
  let reported: string[] | undefined;

  const currentScan = (): FullScan => (scan ??= scannerOf(context).scanAll(choices));

  async function read(retries = HALF_WRITTEN_RETRIES): Promise<WatchedReading> {
    const { problem } = choices.versionProbe ? await machine.askShell() : {};
    const found = await currentScan().soFar();
    const isShellUnknown = await machine.isShellUnknown();
    const known = { ...found, problems: problem ? [problem] : [], isShellUnknown, tests: context.tests };
    const where = {
      definitions: options.definitions,
      project: choices.withProject ? context.project : undefined,
      everywhere: choices.everywhere,
    };
    const watch = watchReads(await machine.current());
    const startMs = performance.now();
    // Taken first, so that a test which is no longer listed has its result in this reading.
    const testing = runningTestsOf(context).list();
    const plain = await readOverview(watch.host, where, known, salt);
    const reading = { ...plain, overview: { ...plain.overview, testing } };
    const tookMs = performance.now() - startMs;
    if (retries > 0 && (await hasHalfWrittenFile(reading, watch))) return read(retries - 1);
    return { reading, watch, found, testing, endMs: performance.now(), tookMs };
  }

  /** An overview that is the same keeps its time, so that the window has nothing to draw. */
  async function readAgain(changed: readonly string[]): Promise<WatchedReading> {
    const before = (await latest?.catch(() => undefined))?.reading.overview;
    const next = await read();
    if (!before || !isDeepStrictEqual({ ...next.reading.overview, time: before.time }, before)) return next;
    for (const path of changed) busy.add(path);
    return { ...next, reading: { ...next.reading, overview: before } };
  }

  async function readRestoredView(): Promise<WatchedReading> {
    const view = await restoredViewOf(context);
    choices = { ...choices, withProject: view === 'project', everywhere: view === 'everywhere' };
    scan = scannerOf(context).scanAll(choices, undefined, FIRST_PROBE_DELAY_MS);
    return read();
  }

  // A window that opens on This computer needs its rows at once, so they are read while its page loads.
  let early =
    options.startOnHome && options.manifest === undefined ? readRestoredView().catch(() => undefined) : undefined;

  async function earlyIfCurrent(first: NonNullable<typeof early>): Promise<WatchedReading> {
    const watched = await first;
    if (!watched) return read();
    if (performance.now() - watched.endMs < JUST_READ_MS) return watched;
    return (await watched.watch.changedPaths()).length === 0 ? watched : read();
  }

  async function refresh(next: Choices): Promise<Reading> {
    await restoredViewOf(context);
    const isSame = isDeepStrictEqual(next, choices);
    if (!isSame || !(early || reported)) scan = scannerOf(context).scanAll(next, isSame ? scan?.soFar() : undefined);
    choices = next;
    latest = early && isSame ? earlyIfCurrent(early) : readAgain(reported ?? []);
    early = reported = undefined;
    return (await latest).reading;
  }

  return {
    refresh,
    async first() {
      await restoredViewOf(context);
      return early && refresh(choices);
    },
    async hasChanged() {
      const watched = await latest;
      if (!watched) return true;
      const changed = await watched.watch.changedPaths();
      const found = await currentScan().soFar();
      const restedMs = performance.now() - watched.endMs;
      const hasRested = restedMs > watched.tookMs * REST_FACTOR;
      // Each agent answers in its own time, and large files should not be read again for each one.
      const hasNewAgents =
        !isDeepStrictEqual(found, watched.found) && (hasRested || !found.agents.some(({ pending }) => pending));
      const testing = runningTestsOf(context).list();
      const isMidway = testing.length > 0 && watched.testing.length > 0;
      const hasNewTests =
        watched.testing !== testing &&
        (!isMidway || restedMs > (watched.tookMs - QUICK_READING_MS) * TESTING_REST_FACTOR);
      const isDue =
        hasNewAgents ||
        hasNewTests ||
        changed.some((path) => !busy.has(path) || (hasRested && restedMs > SHORTEST_REST_MS));
      if (isDue) reported = changed;
      return isDue;
    },
    shown: async () => (await (latest ?? read())).reading,
    async readNow({ waitsForAgents } = { waitsForAgents: false }) {
      if (waitsForAgents) await currentScan().finished;
      return (await read()).reading;
    },
  };
}

export const liveOverviewOf = perMount(createLiveOverview);
