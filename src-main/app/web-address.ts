/**
 * The address as the browser should get it. Throws for any other scheme than http and https, which the system would
 * hand to a program of that scheme's choosing.
 */
export function requireWebAddress(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url.href;
  throw new Error('Only a web address is opened in the browser.');
}
