import { cached } from '../cached.ts';
import { decodeText } from '../decode-text.ts';
import type { Data } from '../formats/data.ts';
import { tryParseJson } from '../formats/json-in-text.ts';
import { type Format, MAX_BYTES } from '../formats/syntax.ts';
import { quietly, type ReadHost } from '../host/host.ts';
import { JSONC } from './forms.ts';

/** A remembering host gives the same bytes each time, so a file that many projects depend on is parsed once. */
const parsed = new WeakMap<Uint8Array, Map<string | undefined, Promise<Data | undefined>>>();

/** Parses a settings file that is never written. Large root values other than `key` may be left out. */
export async function readSettings(
  host: ReadHost,
  path: string,
  format: Format,
  key?: string,
): Promise<Data | undefined> {
  const bytes = await quietly(host.files.read(path, MAX_BYTES[format]));
  if (!bytes) return undefined;
  const byKey = cached(parsed, bytes, () => new Map<string | undefined, Promise<Data | undefined>>());
  const focus = format === 'json' ? undefined : key;
  return cached(byKey, focus, () => parse(bytes, format, focus));
}

async function parse(bytes: Uint8Array, format: Format, key: string | undefined): Promise<Data | undefined> {
  // The native parser is many times quicker, and most such files are plain JSON without comments.
  const plain = format === 'json' ? tryParseJson(decodeText(bytes)) : undefined;
  if (plain !== undefined) return plain;
  const { openDocument } = await import('../formats/document.ts');
  const document = await openDocument(bytes, { format, accepts: JSONC, focus: key === undefined ? undefined : [key] });
  return document.ok ? document.value.parsed.data : undefined;
}
