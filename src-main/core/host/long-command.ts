// A command that may take minutes, such as an install or a sign-in, and whose output is wanted as it comes.
import { lastOutput, startOn } from './child.ts';
import type { Invocation, ReadHost } from './host.ts';

export interface Watching {
  signal?: AbortSignal;
  /** The command is ended when it prints nothing for this long. */
  silenceMs: number;
  /** Gets the end of all that it has printed so far. */
  onPrint?(printed: string): void;
  /** Written to standard input at once. The input then stays open, since some programs exit when it closes. */
  input?: string;
}

/** `printed` is raw, so it must be masked before anyone sees it. */
export type Finished = { printed: string } & (
  | { exitCode: number | null; fault?: undefined }
  | { exitCode?: undefined; fault: 'start-failed' | 'stalled' | 'cancelled' }
);

const KEPT_CHARACTERS = 64 << 10;

/** Whatever happens, it leaves no process. */
export function runLongCommand(host: ReadHost, invocation: Invocation, watching: Watching): Promise<Finished> {
  const { signal, silenceMs, onPrint, input } = watching;
  if (signal?.aborted) return Promise.resolve({ fault: 'cancelled', printed: '' });
  return new Promise((resolve) => {
    const child = startOn(host, invocation);
    let printed = '';
    const silence = setTimeout(() => finish({ fault: 'stalled', printed }), silenceMs);
    const cancel = (): void => finish({ fault: 'cancelled', printed });

    function finish(result: Finished): void {
      clearTimeout(silence);
      signal?.removeEventListener('abort', cancel);
      child.end();
      resolve(result);
    }

    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        silence.refresh();
        printed = (printed + text).slice(-KEPT_CHARACTERS);
        onPrint?.(printed);
      });
    }
    signal?.addEventListener('abort', cancel);
    if (input === undefined) child.stdin.end();
    else child.stdin.write(input);
    void child.ended.then(async (end) => {
      if ('startError' in end) return finish({ fault: 'start-failed', printed });
      await lastOutput(child);
      finish({ exitCode: end.exitCode, printed });
    });
  });
}
