// Parses JSON, TOML and YAML as READMEs print them: in fragments, with comments, or with a word processor's quotes.
import { JSONC } from '../../catalog/forms.ts';
import { type Data, type DataMap, valueAt } from '../../formats/data.ts';
import { type Document, openDocument } from '../../formats/document.ts';
import type { Format } from '../../formats/syntax.ts';
import type { Failure, Outcome } from '../../problem.ts';

/** Pairs the quotes from the start of each line, so that the search never backtracks. */
const QUOTED = /"(?:[^"\\\n]|\\.)*(?:\\?"|$)/gm;
const WINDOWS_PATH = /^"(\.{1,2}|~|%\w+%)\\(?!\\)|(?<![A-Za-z])[A-Za-z]:\\(?![\\"])|^"[^\\]*\\[^\\"/ntru]/;

/** `"C:\new"` and `".\tools"` parse, with a line break and a tab, so single backslashes are doubled before parsing. */
function withWindowsPaths(text: string): string {
  return text.replace(QUOTED, (quoted) =>
    WINDOWS_PATH.test(quoted) && !/\\"./.test(quoted) ? quoted.replace(/\\\\?/g, '\\\\') : quoted,
  );
}

function withoutIndent(text: string): string {
  const indents = [...text.matchAll(/^( *)\S/gm)].map((match) => match[1]?.length ?? 0);
  return text.replace(new RegExp(`^ {${indents.reduce((least, indent) => Math.min(least, indent), 200)}}`, 'gm'), '');
}

/** Removes the `...` for "your other settings", turns `#` comments into `//`, and quotes bare `<placeholders>`. */
function withoutReadmeNotation(json: string): string {
  return json.replace(
    /"(?:[^"\\\n]|\\.)*"?|\/\/.*|#.*|<[^<>"\\\n]{1,100}>|(?:\.{3}|…)(?:[ \w]{0,40}(?:\.{3}|…))?,?/g,
    (found) => {
      if (found.startsWith('"') || found.startsWith('//')) return found;
      if (found.startsWith('<')) return `"${found}"`;
      return found.startsWith('#') ? `//${found}` : '';
    },
  );
}

function asWholeJson(text: string): string {
  const whole = withoutReadmeNotation(withWindowsPaths(text)).trimEnd();
  if (!/^["“]/.test(whole.trimStart())) return whole.replace(/,$/, '');
  // Named entries between square brackets are a common typo, and can mean only one thing.
  return `{${whole.replace(/^(\s*"\w+"\s*:\s*)\[(\s*"[\w.-]+"\s*:.*)\],?$/s, '$1{$2}')}\n}`;
}

/** The versions of the text to try. Every repair keeps the line numbers, so that errors point to the right line. */
function variantsOf(text: string, format: Format): string[] {
  const straight = text.replace(/[“”„]/g, '"').replace(/\u00a0/g, ' ');
  if (format === 'json') return [text, straight].map(asWholeJson);
  // YAML would read curly quotes as part of the value.
  const quoted = text.replace(/(?<=[:=,[-] {0,20})“([^“”\n]*)”/g, '"$1"');
  const withoutDots = (option: string): string => option.replace(/^[ \t]*(\.{3}|…)$/gm, '');
  return [quoted, straight].map((option) => withoutIndent(withoutDots(withWindowsPaths(option))));
}

/** A server gets its values as strings, so `3.10` and a 19-digit id must stay as written. */
export function withNumbersAsWritten({ text, parsed }: Document): Data | undefined {
  for (const token of parsed.tokens()) {
    if (token.kind !== 'value' || token.value === null || typeof token.value === 'string') continue;
    const written = text.slice(token.start, token.end);
    const [parent, key] = [valueAt(parsed.data, token.path.slice(0, -1)), token.path.at(-1)];
    // YAML's `True` is kept too, since a server may compare it letter by letter.
    const isExact = typeof token.value === 'boolean' && String(token.value) === written;
    if (!isExact && parent && key !== undefined && !/^[!&]/.test(written)) (parent as DataMap)[key] = written;
  }
  return parsed.data;
}

/** `firstLine` is where the snippet starts in what was pasted. */
function atPastedLine({ problem }: Failure, firstLine: number): Failure {
  const hint = 'Correct it, or check that all of it was pasted.';
  if (problem.line === undefined) return { ok: false, problem: { ...problem, hint } };
  const line = problem.line + firstLine - 1;
  const message = problem.message.replace(`line ${problem.line},`, `line ${line},`);
  return { ok: false, problem: { ...problem, message, line, hint } };
}

export async function parseSnippet(text: string, format: Format, firstLine = 1): Promise<Outcome<Document>> {
  let failure: Failure | undefined;
  for (const variant of new Set(variantsOf(text, format))) {
    const document = await openDocument(Buffer.from(variant), { format, accepts: JSONC });
    if (document.ok) return document;
    failure = document;
  }
  return atPastedLine(failure as Failure, firstLine);
}
