import { decodeText } from '../decode-text.ts';
import type { Data } from '../formats/data.ts';
import { tryParseJson } from '../formats/json-in-text.ts';
import { type Format, MAX_BYTES } from '../formats/syntax.ts';
import { quietly, type ReadHost } from '../host/host.ts';
import { JSONC } from './forms.ts';

/** Parses a settings file that is never written. Large root values other than `key` may be left out. */
export async function readSettings(
  host: ReadHost,
  path: string,
  format: Format,
  key?: string,
): Promise<Data | undefined> {
  const bytes = await quietly(host.files.read(path, MAX_BYTES[format]));
  if (!bytes) return undefined;
  // The native parser is many times quicker, and most such files are plain JSON without comments.
  const plain = format === 'json' ? tryParseJson(decodeText(bytes)) : undefined;
  if (plain !== undefined) return plain;
  const { openDocument } = await import('../formats/document.ts');
  const document = await openDocument(bytes, { format, accepts: JSONC, focus: key === undefined ? [] : [key] });
  return document.ok ? document.value.parsed.data : undefined;
}
