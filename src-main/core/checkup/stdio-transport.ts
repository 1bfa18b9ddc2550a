// The library's own stdio transport drops noise on stdout unseen, and ends only the process that it
// started. This one keeps what a diagnosis needs, and ends the whole tree.
import { deserializeMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { jsonIn } from '../formats/json-in-text.ts';
import { lastOutput } from '../host/child.ts';
import type { Child } from '../host/host.ts';

export interface Observed {
  /** The first line on stdout that was not a message. */
  noise?: string;
  /** The end of stderr, with what was no message on stdout. */
  printed: string;
  ended?: { exitCode: number | null } | { startError: string };
  flooded?: boolean;
}

export interface ObservedTransport extends Transport {
  observed: Observed;
  /** Gets JSON that is no valid message. What it claims is not noise. */
  claimsMalformed?(data: unknown): boolean;
  /** Ends the process at once. */
  kill(): void;
}

const MAX_STDOUT_CHARACTERS = 16 << 20;
const KEPT_CHARACTERS = 32 << 10;
const EXIT_GRACE_MS = 500;
/** A launcher such as npx can end before the server that it started has written why. */
const LAST_WORDS_MS = 2000;

/** `onPrint` gets all that is kept of the output, whenever it grows. */
export function stdioTransportOf(child: Child, onPrint?: (printed: string) => void): ObservedTransport {
  const observed: Observed = { printed: '' };
  let unfinished = '';
  let total = 0;
  let isStopping = false;

  function keep(text: string): void {
    const all = observed.printed + text;
    // A line that was cut could be the tail of a secret, which masking would no longer know.
    observed.printed = all.length > 2 * KEPT_CHARACTERS ? all.slice(-KEPT_CHARACTERS).replace(/^.*\n?/, '') : all;
    onPrint?.(observed.printed);
  }

  function receive(line: string): void {
    if (line.trim() === '') return;
    let message: ReturnType<typeof deserializeMessage> | undefined;
    try {
      message = line.trimStart().startsWith('{') ? deserializeMessage(line) : undefined;
    } catch {
      if (transport.claimsMalformed?.(jsonIn(line))) return;
    }
    if (message) {
      transport.onmessage?.(message);
      return;
    }
    observed.noise ??= line;
    keep(`${line}\n`);
  }

  const transport: ObservedTransport = {
    observed,
    async start() {
      child.stdout.setEncoding('utf8').on('data', (text: string) => {
        total += text.length;
        observed.flooded = total > MAX_STDOUT_CHARACTERS;
        if (observed.flooded) return transport.kill();
        const [first = '', ...more] = text.split('\n');
        const lines = [unfinished + first, ...more];
        unfinished = lines.pop() ?? '';
        lines.forEach(receive);
      });
      child.stderr.setEncoding('utf8').on('data', keep);
      void child.ended.then(async (ended) => {
        const wasAskedTo = isStopping;
        await lastOutput(child, wasAskedTo ? undefined : LAST_WORDS_MS);
        if (!wasAskedTo) observed.ended = ended;
        transport.onclose?.();
      });
    },
    async send(message) {
      child.stdin.write(serializeMessage(message));
    },
    async close() {
      // The protocol's way to stop a server is to close its input first.
      isStopping = true;
      child.closeInput();
      const timer = setTimeout(child.end, EXIT_GRACE_MS);
      await child.ended;
      clearTimeout(timer);
      await lastOutput(child);
      child.end();
      // A prompt that waits for an answer has no line end. Half a message is no noise.
      if (/^\s*[^\s{]/.test(unfinished)) receive(unfinished);
      unfinished = '';
    },
    kill() {
      isStopping = true;
      child.end();
    },
  };
  return transport;
}
