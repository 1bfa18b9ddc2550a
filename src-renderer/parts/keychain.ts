import { count, listOf } from './words.ts';

/** The keychain itself is locked, slow or absent. */
export function isStoreFault(code: string): boolean {
  return code.startsWith('keychain-');
}

export function isAboutKeychain(code: string): boolean {
  return isStoreFault(code) || ['key-missing', 'launcher-missing', 'key-too-long'].includes(code);
}

/** Such as “the key of notes”. `title` stands for a single name. */
export function keysOfServers(names: readonly string[], title = names[0]): string {
  if (names.length === 1) return `the key of ${title}`;
  return `the keys of ${names.length === 2 ? listOf(names) : count(names.length, 'server')}`;
}
