import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/**
 * Reads bytes as their byte order mark says, and without one as UTF-8. The mark is dropped, and what does not decode
 * becomes U+FFFD.
 */
export function decodeText(bytes: Uint8Array | undefined): string {
  return bytes ? legacyHookDecode(bytes) : '';
}
