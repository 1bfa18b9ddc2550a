export const MAX_BUNDLE_BYTES = 512 << 20;
/** “PK”, followed by the signature of a first file or of an empty archive. */
const ZIP_STARTS = ['504b0304', '504b0506'];

/**
 * Recognises a zip by its first bytes. A bundle's extension counts too, so that a damaged bundle is reported as one.
 */
export function isBundle(name: string, start: Uint8Array | undefined): boolean {
  return /\.(mcpb|dxt)$/i.test(name) || ZIP_STARTS.includes(Buffer.from(start?.slice(0, 4) ?? []).toString('hex'));
}
