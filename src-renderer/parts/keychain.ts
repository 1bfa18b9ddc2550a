/** The keychain itself is locked, slow or absent. */
export function isStoreFault(code: string): boolean {
  return code.startsWith('keychain-');
}

export function isAboutKeychain(code: string): boolean {
  return isStoreFault(code) || ['key-missing', 'launcher-missing', 'key-too-long'].includes(code);
}

/** For a title. */
export function keysOfServers(names: readonly string[], title = names[0]): string {
  return names.length === 1 ? `the key of ${title}` : `the keys of ${names.length} servers`;
}
