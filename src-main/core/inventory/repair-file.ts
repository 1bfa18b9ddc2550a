// A whole file as it would be after a repair.
import type { FileFacts } from '../catalog/mcp-facts.ts';
import type { Document } from '../formats/document.ts';
import { repairText } from '../formats/repair/repair.ts';
import type { Typo } from '../formats/repair/typo.ts';
import { listEntries } from '../servers/entries.ts';
import { straysIn, withStraysMoved } from './stray-servers.ts';

export interface RepairedFile {
  document: Document;
  /** The broken file, only for display. */
  asWas: Document;
  /** What the repair does, as sentences. */
  notes: string[];
}

const TYPO_NOTES: Record<Typo, string> = {
  'missing-comma': 'A missing comma is added.',
  'extra-comma': 'An extra comma is removed.',
  'curly-quote': 'Curly quotes are made straight.',
  backslash: 'The backslashes of a Windows path are doubled.',
  comment: 'Comments are removed, since this agent is not known to read them. The backup keeps them.',
  'utf-16': 'The file is saved as UTF-8 in place of UTF-16.',
  empty: 'The empty file gets a pair of braces.',
};

/** Undefined when there is nothing to repair, or the intended meaning is unclear. */
export async function repairFile(bytes: Uint8Array | undefined, layout: FileFacts): Promise<RepairedFile | undefined> {
  const text = bytes && (await repairText(bytes, { format: layout.format, accepts: layout.accepts }));
  if (!text || !listEntries(text.document, layout).ok) return undefined;
  const strays = straysIn(text.document, layout);
  const moved = strays.length > 0 ? withStraysMoved(text.document, layout, strays) : undefined;
  const notes = [
    ...text.typos.map((typo) => TYPO_NOTES[typo]),
    ...(moved ? [`Servers are put under “${layout.container.at.join('.')}”, where this agent looks for them.`] : []),
  ];
  return notes.length > 0 ? { document: moved ?? text.document, asWas: text.asWas, notes } : undefined;
}
