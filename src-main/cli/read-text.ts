import { openSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { decodeText, MAX_SOURCE_BYTES } from '../core/operations/source-text.ts';
import { readStandardInput } from './read-input.ts';
import { wrongUse } from './server-arguments.ts';
import type { Context } from './terminal.ts';

/** Undefined where the process has no terminal of its own, and on Windows. */
function openKeyboard(): ReadStream | undefined {
  try {
    return new ReadStream(openSync('/dev/tty', 'r'));
  } catch {
    return undefined;
  }
}

/** Standard input is used up afterwards, so later questions go to the terminal itself, as after `pbpaste |`. */
export async function readStandardText(context: Context): Promise<string> {
  const bytes = await readStandardInput(MAX_SOURCE_BYTES);
  if (!bytes) wrongUse('Standard input is larger than 1 MiB.', 'Send only the server’s part.');
  if (process.stdout.isTTY) context.keyboard = openKeyboard();
  return decodeText(bytes);
}
