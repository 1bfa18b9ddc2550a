#!/usr/bin/env node
// Stands in for the person's browser: `browser.mjs [--deny] URL` follows redirects with cookies, on loopback only.
// Name it in BROWSER, or call it from a script named `xdg-open`. With `--deny`, it refuses consent at oauth.mjs.
import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];
const MOST_REDIRECTS = 20;

/** Gives the page at which the redirects end. */
export async function visit(address, { deny = false } = {}) {
  const cookies = new Map(deny ? [['consent', 'consent=deny']] : []);
  let url = new URL(address);
  for (let count = 0; count < MOST_REDIRECTS; count++) {
    if (!LOOPBACK.includes(url.hostname)) throw new Error(`${url.href} is not on loopback.`);
    const response = await fetch(url, { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } });
    for (const header of response.headers.getSetCookie()) {
      const [pair] = header.split(';');
      cookies.set(pair.split('=')[0], pair);
    }
    const text = await response.text();
    const location = response.headers.get('location');
    if (!location) return { url: url.href, status: response.status, text };
    url = new URL(location, url);
  }
  throw new Error(`${address} redirects without end.`);
}

// It may be started through a link named `xdg-open`.
if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { deny: { type: 'boolean' } } });
  // An error page still exits with 0, as a browser does. Some callers would try the next browser otherwise.
  await visit(positionals[0], values);
}
