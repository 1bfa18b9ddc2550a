// Text that will be written back. It must be valid UTF-8, or the bytes outside an edit would change.
import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decodeText } from '../decode-text.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { faultAt } from './syntax.ts';

export interface Decoded {
  /** Without the byte order mark. */
  text: string;
  bom: boolean;
}

const SAVE_AS_UTF8 = 'Open it in a text editor, save it with the encoding UTF-8, then try again.';

export function isMarkedUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith('utf-16') === true;
}

/** The first place where the text no longer encodes to the file's bytes. A U+FFFD alone may be the file's own. */
function firstInvalid(bytes: Uint8Array, decoded: Decoded): number {
  const again = encode(decoded);
  const at = bytes.findIndex((byte, index) => byte !== again[index]);
  return decodeText(again.subarray(0, at === -1 ? bytes.length : at + 1)).length - 1;
}

export function decode(bytes: Uint8Array): Outcome<Decoded> {
  if (isMarkedUtf16(bytes))
    return fail('encoding', 'The file is saved as UTF-16, not UTF-8.', SAVE_AS_UTF8, { line: 1, column: 1 });
  const decoded = { text: decodeText(bytes), bom: getBOMEncoding(bytes) !== null };
  if (isUtf8(bytes)) return succeed(decoded);
  return faultAt(decoded.text, firstInvalid(bytes, decoded), 'encoding', 'The text is not valid UTF-8', SAVE_AS_UTF8);
}

export function encode({ text, bom }: Decoded): Uint8Array {
  return Buffer.from(bom ? `\ufeff${text}` : text);
}
