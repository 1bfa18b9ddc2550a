import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

export const MAX_SOURCE_BYTES = 1 << 20;

/** UTF-8, or what a byte order mark says, as PowerShell's redirection writes one. What does not decode becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}
