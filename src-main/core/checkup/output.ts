// What a server printed, as it may be shown, and the one line of it that explains.
import { stripVTControlCharacters } from 'node:util';
import { showInvisible } from '../formats/invisible.ts';
import { maskText } from '../masking/mask-text.ts';

const SHOWN_LINES = 60;
const LONGEST_LINE = 400;
/** Far more than is usually shown, so that a secret is still whole when it is looked for. */
export const MASKED_CHARACTERS = 32 << 10;

/** A stack's frames, the source line that Node quotes, and what launchers say after any failure. */
const FILLER =
  /^\s*(at .*|File ".*|Traceback.*|throw .*|raise .*|[\^~\s]+|[{}[\]],?|Node\.js v.*|npm (warn|notice).*|npm (error|ERR!) (code|errno|syscall|A complete log).*|\(node:\d+\).*|\(Use `node.*)$/i;
const ASKS_FOR_SIGN_IN = /\bplease (authori[sz]e|authenticate|(log|sign) ?in)\b/i;
/** As Node, Python, Java and .NET name what was thrown. The last one is the deepest cause, or the one that ended it. */
const THROWN = /^[\s|]*(Caused by: |\[cause\]: |Unhandled exception\. )?[\w.$]*(Error|Exception)( \[\w+\])?: \S/;
const COMPLAINS =
  /\b(error|fatal|panic(ked)?|failed|cannot|could not|unable|missing|required|invalid|denied|rejected|refused|unauthori[sz]ed|not (found|set)|no such|no module)\b/i;

/** Without colours, and with nothing hidden. */
export function plainOutput(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n');
}

export function cleanOutput(text: string, secrets: readonly string[]): string {
  return showInvisible(maskText(plainOutput(text), secrets));
}

/** The end of a cleaned output. */
export function endOf(output: string): string | undefined {
  const lines = output.trimEnd().split('\n').slice(-SHOWN_LINES);
  return lines.map((line) => line.slice(0, LONGEST_LINE)).join('\n') || undefined;
}

export function asksForSignIn(output: string): boolean {
  return ASKS_FOR_SIGN_IN.test(output);
}

export function causeIn(output: string): string | undefined {
  const lines = output
    .split('\n')
    .map((line) => line.slice(0, LONGEST_LINE))
    .filter((line) => line.trim() !== '' && !FILLER.test(line));
  const complains = (line: string): boolean => COMPLAINS.test(line) && !/\b(warn(ing)?|debug|info)\b/i.test(line);
  const found = [
    lines.findLastIndex((line) => THROWN.test(line)),
    lines.findIndex(asksForSignIn),
    lines.findIndex((line) => /\b(fatal|panic(ked)?|critical)\b/i.test(line)),
    lines.findIndex(complains),
  ];
  const at = found.find((index) => index !== -1) ?? lines.length - 1;
  // Rust and Pydantic announce the cause in one line, and give it in the next.
  const length = /validation errors? for \w+$/.test(lines[at] ?? '')
    ? 3
    : /panicked at .*:$/.test(lines[at] ?? '')
      ? 2
      : 1;
  const words = lines.slice(at, at + length).map((line) => line.replace(/^[\s|]+| \[type=.*/g, '').trimEnd());
  return words.join(' ') || undefined;
}
