// Splits pasted text into the pieces that may hold a server. The text may be one line, or a whole README with or
// without its markup. Each line is read a fixed number of times, so this takes linear time.
import type { Format } from '../../formats/syntax.ts';

export type Piece = { text: string; line: number } & (
  | { kind: 'settings'; format: Format }
  /** `isQuoted`: the command is in backticks inside a sentence, and may be incomplete. */
  | { kind: 'command'; isQuoted: boolean }
  | { kind: 'link'; standsAlone: boolean }
);

const FENCE = /^([\s>]*)(?:(?:[-*]|\d+\.) +)?(```+|~~~+) *([\w+#-]*)[^`]*$/;
const PROGRAM_LANGUAGE =
  /^(ts|tsx|typescript|py|python|go|rust|java|kotlin|swift|c#|cs|csharp|ruby|php|elixir|clojure|lua|nix|sql|html|xml|css|hcl|dockerfile|makefile|mermaid|diff|http)$/i;
const PROMPT = /^\s*(?:[$%❯>*•-]|\d{1,2}\.|PS(?: [^>]{0,200})?>|[A-Z]:\\[^>]{0,200}>)[ \t]+/;
const COMMENT = /^\s*(\/\/|\/\*|\*\/|#|<!--|REM |::|$)/;
const LINK = /(?<![\w-])(?:[a-z][a-z-]{1,20}:\/\/|vscode[a-z-]{0,12}:)(?:[^\s<>`)\]]|<[^<>/]{1,60}>)+/g;

const JSON_START = /^\s*(\{\s*($|["“}./]|\w+:)|\[\s*($|\{)|["“][^"”]{1,200}["”]\s*:)/;
const JSON_LINE = /^\s*($|["“'{}[\],/#*.…\d<]|true|false|null|\w+: )/;
const TOML_START = /^\s*(\[\[?[\w.-]+[\w."“” '-]*\]\]?\s*(#.*)?$|[\w."-]+ += +["“'[{]|[a-z][\w.-]*=["'[{])/;
const TOML_LINE = /^\s*($|["“'[\]{}#.]|[\w."-]+ *=)/;
const YAML_START = /^\s*(- +)?[a-z][\w.-]*:(\s|$)/;
const YAML_LINE = /^(\s|$|#|- |---|[\w."-]+:(\s|$))/;
const YAML_LAUNCH = /(^|[\s{])(command|cmd|ur[il]|serverUrl|httpUrl):/m;

/** How many more brackets a line opens than it closes, outside its strings and comments. */
function depthChange(line: string): number {
  const bare = line.replace(/["“](?:[^"”\\]|\\.)*["”]?|\/\/.*/g, '');
  return bare.replace(/[^{[]/g, '').length - bare.replace(/[^}\]]/g, '').length;
}

/** The index after the JSON's last line. Unclosed JSON ends where prose begins, and the parser reports the error. */
function endOfJson(lines: readonly string[], start: number): number {
  const isFragment = /^\s*["“]/.test(lines[start] as string);
  let depth = 0;
  for (let at = start; at < lines.length; at++) {
    const line = lines[at] as string;
    if (at > start && !JSON_LINE.test(line) && !/^\s/.test(line)) return at;
    depth += depthChange(line);
    const awaitsValue = /:$/.test(line.trimEnd());
    const continues = awaitsValue || (isFragment && /^\s*["“]/.test(lines[at + 1] ?? ''));
    if (depth <= 0 && !continues) return at + 1;
  }
  return lines.length;
}

function endOfRun(lines: readonly string[], start: number, belongs: (line: string, index: number) => boolean): number {
  let end = start + 1;
  while (end < lines.length && belongs(lines[end] as string, end)) end++;
  return end;
}

/** Two versions of one table, as instructions often print, are two snippets. */
function endOfToml(lines: readonly string[], start: number): number {
  const header = lines[start]?.trim() ?? '';
  const repeats = (line: string): boolean => /^\[\w/.test(header) && line.trim() === header;
  return endOfRun(lines, start, (line) => TOML_LINE.test(line) && !repeats(line));
}

/** A command continues after `\`, `^` or a backtick, and while a JSON argument is still open. */
function readCommand(lines: readonly string[], start: number): { text: string; end: number } {
  const first = (lines[start] as string).replace(PROMPT, '');
  const parts: string[] = [];
  let depth = 0;
  let at = start;
  for (let continues = true; continues && at < lines.length; at++) {
    const line = (at === start ? first : (lines[at] as string)).trimEnd();
    if (at > start && /^\s*#/.test(line)) continue;
    const isContinued = /(\\|[ \t][\^`])$/.test(line);
    depth += depth > 0 || /'\s*\{/.test(line) ? depthChange(line) : 0;
    parts.push(isContinued ? line.slice(0, -1) : line);
    // Text that has lost its backslashes in copying still indents the flags.
    continues = isContinued || depth > 0 || /^\s+--?\w/.test(lines[at + 1] ?? '');
  }
  return { text: parts.join(' ').trim(), end: at };
}

/** Links, and commands or JSON in backticks or inside a sentence. */
function piecesInProse(text: string, line: number): Piece[] {
  const links = [...text.matchAll(LINK)].map(([link]): Piece => {
    const bare = /[?=]\{"/.test(link) ? link : (link.split('"', 1)[0] as string);
    return { kind: 'link', text: bare.replace(/[.,;*']{1,3}$/, ''), line, standsAlone: false };
  });
  const quoted = [...text.matchAll(/`([^`]+)`/g)].map(([, code = '']): Piece => {
    // A single key in backticks only refers to a snippet, so it does not count as settings.
    if (/^\s*(\{|"[^"]+"\s*:\s*\{)/.test(code)) return { kind: 'settings', format: 'json', text: code, line };
    return { kind: 'command', text: code, line, isQuoted: true };
  });
  return [...quoted, ...links];
}

/** Splits off JSON that starts in the middle of a sentence. JSON after a flag or in quotes belongs to a command. */
function splitOffJson(line: string): string[] {
  const at = line.search(/(?<=[\p{L}:.] ?)\{\s*($|["“](mcp|servers|context_servers))/u);
  if (at === -1 || /^\s*["“{[]| mcp |--|[?=`]/.test(line.slice(0, at))) return [line];
  const end = depthChange(line.slice(at)) === 0 ? line.lastIndexOf('}') + 1 : line.length;
  return [line.slice(0, at), line.slice(at, end)];
}

function settingsAt(
  lines: readonly string[],
  at: number,
  yamlFrom: number,
): { format: Format; end: number } | undefined {
  const line = lines[at] as string;
  if (TOML_START.test(line)) return { format: 'toml', end: endOfToml(lines, at) };
  // The YAML parser can also read a JavaScript or Python object literal.
  const opening = `${line} ${lines[at + 1] ?? ''}`;
  if (/^\s*\{\s*('\w+'|\w+): /.test(opening)) return { format: 'yaml', end: endOfJson(lines, at) };
  if (JSON_START.test(line)) return { format: 'json', end: endOfJson(lines, at) };
  if (at < yamlFrom || !YAML_START.test(line)) return undefined;
  return { format: 'yaml', end: endOfRun(lines, at, (next) => YAML_LINE.test(next)) };
}

function piecesOf(written: readonly string[], firstLine: number, isFenced: boolean): Piece[] {
  const numbered = written.flatMap((line, index) =>
    splitOffJson(line).map((text) => ({ text, line: firstLine + index })),
  );
  const lines = numbered.map(({ text }) => text);
  const pieces: Piece[][] = [];
  // Lines before this have been tried as YAML already.
  let yamlFrom = 0;
  for (let at = 0; at < lines.length; ) {
    const { text: first, line } = numbered[at] as (typeof numbered)[number];
    const settings = settingsAt(lines, at, yamlFrom);
    const text = settings ? lines.slice(at, settings.end).join('\n') : '';
    if (settings && (settings.format !== 'yaml' || YAML_LAUNCH.test(text))) {
      pieces.push([{ kind: 'settings', format: settings.format, text, line }]);
      at = settings.end;
      continue;
    }
    yamlFrom = settings?.end ?? yamlFrom;
    const bare = first.trim().replace(/^<(\S+)>$/, '$1');
    const isLink =
      /^([a-z][a-z-]{1,20}:\/\/|vscode[a-z-]{0,12}:)/.test(bare) && !/\s/.test(bare.replace(/<[^<>]*>|\{".*/g, ''));
    if (isLink || COMMENT.test(first)) {
      if (isLink) pieces.push([{ kind: 'link', text: bare, line, standsAlone: true }]);
      else if (!isFenced) pieces.push(piecesInProse(first, line));
      at++;
      continue;
    }
    const command = readCommand(lines, at);
    const isMarkedUp = /^(`|\[|\*|\||<[a-z]+[ >].*[=<])/.test(command.text);
    if (!isMarkedUp) pieces.push([{ kind: 'command', text: command.text, line, isQuoted: false }]);
    // An address among a command's flags belongs to that command, as in a call to curl.
    const isSentence = !isFenced && !/^[a-z][\w.-]* [^`]{0,200}(?<= )(--?\w|'\{)/.test(command.text);
    if (isSentence || isMarkedUp) pieces.push(piecesInProse(command.text, line));
    at = command.end;
  }
  return pieces.flat();
}

/** A block is the lines inside one code fence, or between two of them. */
export function splitBlocks(text: string): Piece[][] {
  const blocks: Piece[][] = [];
  let open: { fence: string; language: string; isQuoted: boolean } | undefined;
  let lines: string[] = [];
  let firstLine = 1;
  const close = (): void => {
    if (!PROGRAM_LANGUAGE.test(open?.language ?? '')) blocks.push(piecesOf(lines, firstLine, open !== undefined));
  };
  // Web pages print commands with no-break spaces.
  for (const [index, line] of text.replaceAll('\u00a0', ' ').split('\n').entries()) {
    const [, lead = '', fence, language = ''] = (line.length < 500 && FENCE.exec(line)) || [];
    if (fence === undefined || (open && !fence.startsWith(open.fence))) {
      lines.push(open?.isQuoted ? line.replace(/^\s*> ?/, '') : line);
      continue;
    }
    close();
    // A fence with a language opens a block, even when the paste began in the middle of one.
    open = open && language === '' ? undefined : { fence, language, isQuoted: lead.includes('>') };
    [lines, firstLine] = [[], index + 2];
  }
  close();
  return blocks;
}
