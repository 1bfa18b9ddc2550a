export const MAX_BUNDLE_BYTES = 512 << 20;
/** “PK”, followed by the signature of a first file or of an empty archive. */
const ZIP_STARTS = ['504b0304', '504b0506'];

/** A zip by its first bytes, or a bundle by its extension, so that a damaged one is reported as a bundle. */
export function isBundle(name: string, start: Uint8Array | undefined): boolean {
  return /\.(mcpb|dxt)$/i.test(name) || ZIP_STARTS.includes(Buffer.from(start?.slice(0, 4) ?? []).toString('hex'));
}
