import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Decodes as the byte order mark says, or else as UTF-8. The mark is dropped, and bad bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array | undefined): string {
  return bytes ? legacyHookDecode(bytes) : '';
}
