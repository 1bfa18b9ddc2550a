import { createHash } from 'node:crypto';

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** The same hash for a file, which may be large, worked out off this thread. */
export async function digest(bytes: Uint8Array | undefined): Promise<string | undefined> {
  if (!bytes) return undefined;
  if (bytes.length < 1 << 20) return createHash('sha256').update(bytes).digest('hex');
  return Buffer.from(await crypto.subtle.digest('SHA-256', bytes as BufferSource)).toString('hex');
}
