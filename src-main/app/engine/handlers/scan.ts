// Detection for a window: rows at once, then better ones as the login shell and the commands answer.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentView, ProbeChoices, Scan } from '../../../../src-preload/views.ts';
import {
  type Detection,
  type DetectOptions,
  detectAgents,
  type ReadHost,
  type Running,
  type RunResult,
  runningAgents,
  selectAgents,
} from '../../../core/operations/index.ts';
import { chosenFiles } from '../../../core/operations/servers.ts';
import { type Context, forDisplay } from '../context.ts';
import { perMount, request } from '../request.ts';
import { probes } from '../schemas.ts';

export interface FoundAgents {
  agents: Detection[];
  running: ReadonlyMap<string, Running>;
}

/** A scan of every agent, also those that a manifest leaves out. It goes on in the background. */
export interface FullScan {
  /** Waits for the disk, but for no command. */
  soFar(): Promise<FoundAgents>;
  finished: Promise<unknown>;
}

interface AgentScanner {
  scan(choices: ProbeChoices): Promise<Scan>;
  /**
   * Commands that have answered since the last `scan` began are not asked again. An `earlier` result stands in for
   * the answers that are still to come. The agents' commands start `probeDelayMs` after the disk has been read.
   */
  scanAll(choices: ProbeChoices, earlier?: Promise<FoundAgents>, probeDelayMs?: number): FullScan;
}

/** How long the commands wait for the login shell before they go ahead without it. */
const SHELL_GRACE_MS = 400;

function createScanner(context: Context): AgentScanner {
  const { desktop, machine, options } = context;
  let answers = new Map<string, Promise<RunResult>>();
  let stop: AbortController | undefined;

  /** Caches version probes and their timeouts. Other failures may only have lacked the shell's PATH. */
  function withCachedProbes(host: ReadHost): ReadHost {
    const run: ReadHost['run'] = async (invocation, limits) => {
      const isVersion = invocation.args.some((word) => /version/.test(word));
      const key = JSON.stringify([invocation.file, invocation.args]);
      const known = isVersion ? await answers.get(key) : undefined;
      if (known && ('fault' in known ? known.fault === 'timed-out' : known.exitCode === 0)) return known;
      const result = host.run(invocation, limits);
      answers.set(key, result);
      return result;
    };
    return { ...host, run };
  }

  function detectOptions({ versionProbe, statusCommands }: ProbeChoices, signal: AbortSignal): DetectOptions {
    return { definitions: options.definitions, versionProbe, authProbe: statusCommands ? 'commands' : 'files', signal };
  }

  async function rowsOn(
    host: ReadHost,
    how: DetectOptions,
    onRows?: (rows: AgentView[]) => void,
  ): Promise<AgentView[]> {
    const agents = (await context.offer())?.agents;
    const definitions = selectAgents({ definitions: options.definitions, agents });
    const chosen = await Promise.all(definitions.map((agent) => chosenFiles(host, agent)));
    const view = (detections: Detection[]): AgentView[] =>
      detections.map((detection, index) => {
        const files = chosen[index] ?? [];
        const scopes = (['user', 'project'] as const).filter((scope) => definitions[index]?.mcp?.[scope]);
        const { file, remoteAdvice } = definitions[index]?.mcp ?? {};
        const transports = [...new Set(file?.forms.map(({ transport }) => transport))];
        return forDisplay(context, { ...detection, scopes, files, transports, remoteAdvice });
      });
    const onProgress = onRows && ((detections: Detection[]): void => onRows(view(detections)));
    return view(await detectAgents(withCachedProbes(host), { ...how, agents, onProgress }));
  }

  async function scan(choices: ProbeChoices): Promise<Scan> {
    // The first scan shares the answers that the overview has asked for already.
    if (stop) answers = new Map();
    stop?.abort();
    stop = new AbortController();
    const signal = AbortSignal.any([context.signal, stop.signal]);
    context.signal.throwIfAborted();
    let turn = 0;
    function show(agents: AgentView[]): void {
      if (!signal.aborted) desktop.tell('scanProgress', { choices, scan: { agents, running: true } }, context.mount);
    }
    function detectOn(host: ReadHost, more: Partial<DetectOptions> = {}): Promise<AgentView[]> {
      const own = ++turn;
      return rowsOn(host, { ...detectOptions(choices, signal), ...more }, (rows) => own === turn && show(rows));
    }

    if (!choices.versionProbe) return { agents: await detectOn(await machine.current()), running: false };
    show(await rowsOn(machine.launched, detectOptions({ versionProbe: false, statusCommands: false }, signal)));
    const shell = machine.askShell();
    if (!(await Promise.race([shell, sleep(SHELL_GRACE_MS)]))) {
      // A failure here is ignored: the scan runs again once the shell has answered.
      detectOn(machine.launched, { authProbe: 'files' }).catch(() => undefined);
    }
    const { host, problem } = await shell;
    return { agents: await detectOn(host), running: false, problem: forDisplay(context, problem) };
  }

  function scanAll(choices: ProbeChoices, earlier?: Promise<FoundAgents>, probeDelayMs = 0): FullScan {
    let found: FoundAgents;
    let onDiskRead: () => void;
    const diskRead = new Promise<void>((resolve) => {
      onDiskRead = resolve;
    });
    async function detect(): Promise<void> {
      const before = await earlier?.catch(() => undefined);
      found = before ?? { agents: [], running: new Map() };
      if (choices.versionProbe) await machine.askShell();
      const host = await machine.current();
      const how = detectOptions(choices, context.signal);
      let delay: Promise<void> | undefined;
      const run: ReadHost['run'] = async (invocation, limits) => {
        await delay;
        return withCachedProbes(host).run(invocation, limits);
      };
      function onProgress(agents: Detection[]): void {
        if (probeDelayMs > 0) delay ??= sleep(probeDelayMs);
        const known = agents.map((agent, index) => (agent.pending && before?.agents[index]) || agent);
        found = { ...found, agents: known };
        onDiskRead();
      }
      await Promise.all([
        detectAgents({ ...host, run }, { ...how, onProgress }),
        runningAgents(host, how).then((running) => {
          found = { ...found, running };
        }),
      ]);
    }
    const finished = detect();
    const isReady = Promise.race([diskRead, finished]);
    // A failure is reported to whoever asks.
    isReady.catch(() => undefined);
    return { soFar: () => isReady.then(() => found), finished };
  }

  return { scan, scanAll };
}

export const scannerOf = perMount(createScanner);

export const SCAN_REQUESTS = {
  scan: request({
    given: probes.shape,
    needs: [],
    handle: (context, choices): Promise<Scan> => scannerOf(context).scan(choices),
  }),
};
