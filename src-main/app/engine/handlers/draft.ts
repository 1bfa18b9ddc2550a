// A pasted server as an editable form. Its secrets stay in main, and the form has ids for them.
import type { Field, ServerDraft } from '../../../../src-preload/views.ts';
import {
  checkName,
  type Description,
  fail,
  MASK,
  orThrow,
  type Shown,
  shownText,
  type TextServer,
} from '../../../core/operations/index.ts';
import type { IdCache } from '../id-cache.ts';

export function toDraft(server: TextServer, { launch, named }: Description, kept: IdCache<string>): ServerDraft {
  const field = (text: string, shown: readonly Shown[] = []): Field =>
    text === '' || shownText(shown).includes(MASK)
      ? { text: shownText(shown), kept: kept.add(text) }
      : { text, isPlain: true };
  const isLocal = server.transport === 'stdio';
  return {
    name: server.name,
    transport: server.transport,
    target: field(isLocal ? server.command : server.url, launch[0]),
    args: isLocal ? server.args.map((text, index) => field(text, launch[index + 1])) : [],
    pairs: Object.entries(isLocal ? server.env : server.headers).map(([name, text], index) => ({
      name,
      value: field(text, named[index]?.value),
    })),
  };
}

function invalid(message: string, hint: string): never {
  return orThrow(fail('invalid-server', message, hint));
}

export function fromDraft(draft: ServerDraft, kept: IdCache<string>): TextServer {
  const textOf = ({ text, kept: id, hidden = [] }: Field): string => {
    if (id !== undefined) return kept.get(id);
    const shown = text.split(MASK);
    const isWhole = shown.length === 1 || shown.length === hidden.length + 1;
    if (!isWhole || shown.some((piece) => piece.includes(MASK[0] as string)))
      invalid('A field that you changed still has hidden characters (•) in it.', 'Type its whole value.');
    return shown.map((piece, index) => (index === 0 ? '' : kept.get(hidden[index - 1] ?? '')) + piece).join('');
  };
  const name = orThrow(checkName(draft.name.trim()));
  const target = textOf(draft.target).trim();
  const isLocal = draft.transport === 'stdio';
  if (target === '')
    invalid(`The server has no ${isLocal ? 'command' : 'address'}.`, 'Its instructions say what it is.');
  const filled = draft.pairs.filter((pair) => pair.name.trim() !== '' || pair.value.text !== '');
  const pairs = Object.fromEntries(filled.map((pair) => [pair.name.trim(), textOf(pair.value)]));
  if (Object.keys(pairs).length < filled.length) invalid('Two rows have the same name.', 'Remove one of them.');
  if (draft.transport !== 'stdio') return { name, transport: draft.transport, url: target, headers: pairs };
  // Drop a row that was added and left empty, but keep an empty argument that came with the paste.
  const args = draft.args.filter((argument) => argument.kept !== undefined || argument.text !== '').map(textOf);
  return { name, transport: 'stdio', command: target.replace(/^"(.*)"$/, '$1'), args, env: pairs };
}
