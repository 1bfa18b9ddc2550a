import { JSONC } from '../catalog/forms.ts';
import { decodeText } from '../decode-text.ts';
import type { Data } from '../formats/data.ts';
import { openDocument } from '../formats/document.ts';
import { MAX_SOURCE_BYTES, readGivenFile } from '../host/given-file.ts';
import type { ReadHost } from '../host/host.ts';
import { type Outcome, succeed, withPath } from '../problem.ts';

/** A publisher's JSON file, as people save one: with comments, trailing commas or a byte order mark. */
export async function readJsonFile(host: ReadHost, path: string): Promise<Outcome<Data | undefined>> {
  const bytes = await readGivenFile(host, path, MAX_SOURCE_BYTES);
  if (!bytes.ok) return bytes;
  const document = await openDocument(Buffer.from(decodeText(bytes.value)), { format: 'json', accepts: JSONC });
  return document.ok ? succeed(document.value.parsed.data) : withPath(path, document);
}
