export const MAX_BUNDLE_BYTES = 512 << 20;
/** “PK”, and the mark of a first file or of an empty archive. */
const ZIP_STARTS = ['504b0304', '504b0506'];

/** A zip is known by its first bytes. A file with a bundle's name counts too, so that its fault is told as a bundle's. */
export function isBundle(name: string, start: Uint8Array | undefined): boolean {
  return /\.(mcpb|dxt)$/i.test(name) || ZIP_STARTS.includes(Buffer.from(start?.slice(0, 4) ?? []).toString('hex'));
}
