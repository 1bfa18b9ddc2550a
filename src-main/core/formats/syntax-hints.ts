// Typos that look the same in every format, and that each parser reports as something else.
import type { Failure } from '../problem.ts';
import { type Format, faultAt } from './syntax.ts';
import { nextLineStart, offsetOfLine } from './text.ts';

/** Each pattern matches from the start of a line, up to the typo. */
const SYNTAX_HINTS: readonly { pattern: RegExp; cause: string; except?: Format }[] = [
  { pattern: /^[^\0]*(?=\0)/, cause: 'There is an invisible character (a zero byte, as UTF-16 has)' },
  { pattern: /^(?=```)/, cause: 'There is a ``` line, as left by copying from a chat or a web page,' },
  { pattern: /^(?=<{7} |={7}\s|>{7} )/, cause: 'There is the marker of an unfinished merge' },
  { pattern: /^[^"'#\u00a0]*(?=\u00a0)/, cause: 'There is an invisible character (a no-break space)', except: 'json' },
  {
    pattern: /^[^\r]*(?=\r(?!\n))/,
    cause: 'A line ends in a bare carriage return (save it with LF or CRLF)',
    except: 'json',
  },
];

/** Rewords a syntax error to name its real cause, if its line matches one of the hints. */
export function withSyntaxHint(text: string, format: Format, failure: Failure): Failure {
  const { code, line = 1 } = failure.problem;
  if (code !== 'syntax') return failure;
  const start = offsetOfLine(text, line);
  // Includes the line break.
  const content = text.slice(start, nextLineStart(text, start));
  for (const { pattern, cause, except } of SYNTAX_HINTS) {
    const found = except === format ? null : pattern.exec(content);
    if (found) return faultAt(text, start + found[0].length, code, cause);
  }
  return failure;
}
