// Where each of a server's keys stands, so that it can be swapped for a reference. An address is not searched, since no
// agent lets a command fill one in.

import { scalarText } from '../formats/data.ts';
import { mapValues } from '../map-values.ts';
import { literalPattern } from '../pattern.ts';
import { keyIdsIn, referenceTo, replaceReferences } from '../servers/key-reference.ts';
import { namedValuesOf, type Server, type Value, withNamedValues } from '../servers/server.ts';
import { keysInValue, keysInWord } from './keys.ts';
import { isReference } from './mask-text.ts';

/** One variable, header or argument that is plain text. */
export interface ValuePlace {
  field: 'env' | 'headers' | 'args';
  /** The variable's or header's name, or the argument's index. */
  at: string | number;
  /** The name, or the flag that the argument belongs to. */
  label: string;
  text: string;
}

export interface FoundKey extends ValuePlace {
  key: string;
}

/** A password such as `postgres` may also be a user's name or a part of a path, where it is no key. */
export function isDistinctive(key: string): boolean {
  return key.length >= 16 || (key.length >= 8 && /[^a-z]/.test(key) && /[a-z]/i.test(key));
}

export function valuePlacesOf(server: Server): ValuePlace[] {
  const field = server.transport === 'stdio' ? 'env' : 'headers';
  const named = Object.entries(namedValuesOf(server)).flatMap(([at, text]): ValuePlace[] =>
    typeof text === 'string' ? [{ field, at, label: at, text }] : [],
  );
  const args = server.transport === 'stdio' ? server.args : [];
  const inArguments = args.flatMap((text, at): ValuePlace[] => {
    if (typeof text !== 'string') return [];
    const flag = /^(?:--?)?([\w-]+)=/.exec(text) ?? /^--?([\w-]{2,})$/.exec(scalarText(args[at - 1]));
    return [{ field: 'args', at, label: flag?.[1] ?? 'argument', text }];
  });
  return [...named, ...inArguments];
}

function keysByLook(server: Server, { at, text }: ValuePlace): string[] {
  if (typeof at === 'string') return keysInValue(at, text);
  return keysInWord(text, server.transport === 'stdio' ? scalarText(server.args[at - 1] ?? server.command) : '');
}

export function findKeys(server: Server): FoundKey[] {
  const isPlain = (key: string): boolean => key !== '' && !isReference(key) && keyIdsIn(key).length === 0;
  const places = valuePlacesOf(server);
  const known = (server.secrets ?? []).filter(isPlain);
  const byLook = places.map((place) => keysByLook(server, place).filter(isPlain));
  const repeated = [...new Set([...known, ...byLook.flat()])].filter(isDistinctive);
  const unseen = known.filter((key) => !isDistinctive(key) && !byLook.flat().includes(key));
  const isIn = (text: string, key: string): boolean =>
    places.some((place) => place.text === key) ? text === key : text.includes(key);
  return places.flatMap((place, index) => {
    const { text } = place;
    const all = [...(byLook[index] ?? []), ...repeated, ...unseen.filter((key) => isIn(text, key))];
    const outside = replaceReferences(text, '\0');
    const keys = [...new Set(all)].filter((key) => outside.includes(key));
    const outermost = keys.filter((key) => !keys.some((other) => other !== key && other.includes(key)));
    const isAmbiguous = outermost.some((key) => !isDistinctive(key) && text.split(key).length > 2);
    return (isAmbiguous ? [text].filter(isPlain) : outermost).map((key) => ({ ...place, key }));
  });
}

/** For a key that is in the keychain, gives its reference. */
export function keysInArguments(server: Server): FoundKey[] {
  const stored = valuePlacesOf(server).flatMap((place) =>
    keyIdsIn(place.text).map((id) => ({ ...place, key: referenceTo(id) })),
  );
  return [...stored, ...findKeys(server)].filter(({ field }) => field === 'args');
}

export function withTexts(server: Server, change: (text: string, at: ValuePlace['at']) => string): Server {
  const changed = (value: Value, at: ValuePlace['at']): Value =>
    typeof value === 'string' ? change(value, at) : value;
  const next = withNamedValues(server, mapValues(namedValuesOf(server), changed));
  return next.transport === 'stdio' ? { ...next, args: next.args.map(changed) } : next;
}

/** The server with `textFor`'s result in place of each of these keys. */
export function replaceKeys(server: Server, found: readonly FoundKey[], textFor: (key: string) => string): Server {
  const replaced = withTexts(server, (text, at) => {
    const keys = found.filter((own) => own.at === at).map(({ key }) => literalPattern(key));
    return keys.length === 0 ? text : text.replace(new RegExp(keys.join('|'), 'g'), textFor);
  });
  const isLeft = (secret: string): boolean =>
    keyIdsIn(secret).length === 0 && !found.some(({ key }) => key.includes(secret) || secret.includes(key));
  return { ...replaced, secrets: server.secrets?.filter(isLeft) };
}
