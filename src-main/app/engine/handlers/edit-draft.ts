// A server that is set up, as a form, and the patch that an edit of that form comes to.
import type { Field, ServerDraft } from '../../../../src-preload/views.ts';
import {
  hiddenParts,
  MASK,
  maskReferences,
  type Patch,
  reference,
  type Server,
  type Value,
} from '../../../core/operations/index.ts';
import type { IdCache } from '../id-cache.ts';
import { fromDraft } from './draft.ts';

const REFERENCE = /^(.*?)\$\{env:([A-Za-z_]\w*)\}(.*)$/s;

function textOf(value: Value): string {
  return typeof value === 'string' ? value : `${value.prefix ?? ''}\${env:${value.fromEnv}}${value.suffix ?? ''}`;
}

export function parseValue(text: string): Value {
  const [, prefix, variable, suffix] = REFERENCE.exec(text) ?? [];
  return variable === undefined ? text : reference(variable, prefix, suffix);
}

function partsOf(server: Server): { target: string; args: readonly Value[]; named: Readonly<Record<string, Value>> } {
  if (server.transport === 'stdio') return { target: server.command, args: server.args, named: server.env };
  return { target: server.url, args: [], named: server.headers };
}

/** A value that masking changes stays in main, and the form has an id for it. */
export function draftOfServer(server: Server, masked: Server, kept: IdCache<string>): ServerDraft {
  const [own, shown] = [partsOf(server), partsOf(masked)];
  function field(value: Value, maskedValue: Value = ''): Field {
    const [text, maskedText] = [textOf(value), maskReferences(textOf(maskedValue))];
    if (text !== '' && text === maskedText) return { text, isPlain: true };
    const parts = maskedText === MASK ? [] : hiddenParts(text, maskedText);
    return { text: maskedText, kept: kept.add(text), hidden: parts.map((part) => kept.add(part)) };
  }
  return {
    name: server.name,
    transport: server.transport,
    target: field(own.target, shown.target),
    args: own.args.map((value, index) => field(value, shown.args[index])),
    pairs: Object.entries(own.named).map(([name, value]) => ({ name, value: field(value, shown.named[name]) })),
  };
}

/** Only the fields that were edited, so that each agent's entry keeps its other values. */
export function patchOfDraft(server: Server, draft: ServerDraft, kept: IdCache<string>): Patch {
  const before = partsOf(server);
  // An edit cannot change the name or the transport. A stand-in name is used, since the real one may fail our own
  // rules.
  const after = partsOf(fromDraft({ ...draft, name: 'server', transport: server.transport }, kept));
  const names = [...new Set([...Object.keys(before.named), ...Object.keys(after.named)])];
  const changed = names.flatMap((name): [string, Value | null][] => {
    const [old, text] = [before.named[name], after.named[name]];
    if (text === undefined) return [[name, null]];
    return old !== undefined && textOf(old) === text ? [] : [[name, parseValue(textOf(text))]];
  });
  const named = Object.fromEntries(changed);
  const target = after.target === before.target ? undefined : after.target;
  if (server.transport !== 'stdio') return { url: target, headers: named };
  const [oldWords, words] = [before.args.map(textOf), after.args.map(textOf)];
  const args = words.map((word) => before.args[oldWords.indexOf(word)] ?? parseValue(word));
  return { command: target, args: JSON.stringify(words) === JSON.stringify(oldWords) ? undefined : args, env: named };
}
