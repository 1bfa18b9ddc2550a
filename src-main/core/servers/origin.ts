// Records a file's state before Patchbay's first entry, so that removing the last entry leaves no trace.
import { type Data, isEmpty, isMap, sameData, valueAt, withEdit, withoutEmptyParents } from '../formats/data.ts';
import { commentsIn, type Document, withText } from '../formats/document.ts';
import { sharedEnds } from '../formats/text.ts';
import { hashOf } from '../hash.ts';
import type { Layout } from './entries.ts';

export interface Origin {
  /** How many keys of the container's path existed. */
  depth: number;
  /** There was no file. */
  isNewFile?: boolean;
  /** The container was a single text, which we wrote out as a map. */
  wasShorthand?: boolean;
  /** The folders that were created for the file, outermost first. */
  folders?: readonly string[];
  /**
   * The text that our first entry replaced, between the file's first `head` and last `tail` characters, and the file's
   * hash.
   */
  before?: { head: number; tail: number; text: string; hash: string };
}

/** Only text that means “empty” is stored, so that none of the user's values reaches the ledger. */
const EMPTY_TEXT = /^(?:[\s{}[\],~]|null){0,200}$/i;

/** `after` is `before` with entries added to a container that had none. */
export function originOf(before: Document, after: Document, { container }: Layout): Origin {
  const isThere = (index: number): boolean =>
    valueAt(before.parsed.data, container.at.slice(0, index + 1)) !== undefined;
  const depth = container.at.filter((_, index) => isThere(index)).length;
  const [head, tail] = sharedEnds(before.text, after.text);
  const text = before.text.slice(head, before.text.length - tail);
  return EMPTY_TEXT.test(text) ? { depth, before: { head, tail, text, hash: hashOf(before.text) } } : { depth };
}

/** The user's own settings: all but an emptied container and the keys that Patchbay puts into a new file. */
function userSettings({ parsed }: Document, { container, header = {} }: Layout, isOwnFile = false): Data | undefined {
  let data = withoutEmptyParents(parsed.data, [...container.at, '']);
  if (container.othersKey) data = withoutEmptyParents(data, [container.othersKey, '']);
  for (const [key, written] of Object.entries(header)) {
    // A header that was written as `{name}` can have any value, since it took the name of the first server.
    if (isMap(data) && (isOwnFile || data[key] === written || written === '{name}'))
      data = withEdit(data, { path: [key] });
  }
  return isEmpty(data) ? undefined : data;
}

/** Whether deleting the file would lose nothing. In a single-server file, any header only describes that server. */
export function holdsNothing(document: Document, layout: Layout, isOwnFile: boolean): boolean {
  return userSettings(document, layout, isOwnFile) === undefined && commentsIn(document).length === 0;
}

/**
 * The document from before the first entry, if nothing else has changed since. `now` still has the last entry, and
 * `emptied` is `now` without it.
 */
export function documentAtOrigin(
  now: Document,
  emptied: Document,
  layout: Layout,
  { before }: Origin,
): Document | undefined {
  if (!before) return undefined;
  const spliced = now.text.slice(0, before.head) + before.text + now.text.slice(now.text.length - before.tail);
  // A YAML key with nothing after it has gained brackets if its entries were all switched off for a while.
  const end = layout.format === 'yaml' ? emptied.parsed.spanOf(layout.container.at)?.end : undefined;
  const bare = end ? [emptied.text.slice(0, end).replace(/ (\[\]|\{\})$/, '') + emptied.text.slice(end)] : [];
  const text = [spliced, ...bare].find((candidate) => hashOf(candidate) === before.hash);
  const original = text === undefined ? undefined : withText(now, text);
  if (!original) return undefined;
  const takesEmpty = layout.format === 'json' ? layout.accepts?.empty : layout.container.at.length > 0;
  if (original.parsed.data === undefined && !takesEmpty) return undefined;
  // The user may have added something where our entries were. A `# null` comment is ours: it marks a null that we
  // replaced.
  const comments = commentsIn(emptied).filter((comment) => !/^# (~|null)/i.test(comment));
  const keepsAll =
    sameData(userSettings(original, layout), userSettings(emptied, layout)) &&
    comments.length <= commentsIn(original).length;
  return keepsAll ? original : undefined;
}
