// Parses the links behind a README's "Install" buttons. A link is recognised by its payload, whichever site forwards
// it, and is never opened.
import type { DataMap } from '../../formats/data.ts';
import { fail, type Outcome, succeed } from '../../problem.ts';
import { isWebAddress } from '../../servers/any-form/address.ts';

/** An entry as JSON text, or as data where the link spells it out in parameters. */
export type LinkContent = { name: string; inputs?: string } & ({ json: string } | { entry: DataMap });

export const BROKEN_LINK = fail('broken-link', 'The install link holds no server.', 'Check that all of it was pasted.');

const INSTALL_PATH = /install-mcp|mcp-install|mcp\/(install|add)|add[-_]mcp|goose(\/|:\/\/)extension|mcp-import/i;
/** Forwarding sites each add one more layer of escapes. */
const MAX_LAYERS = 4;

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Not URLSearchParams, which turns the + of base64 into a space. */
function parametersOf(link: string): (key: string) => string[] {
  const pairs = link.slice(link.indexOf('?') + 1).split('&');
  return (key) => pairs.flatMap((pair) => (pair.startsWith(`${key}=`) ? unescaped(pair.slice(key.length + 1)) : []));
}

/** Decodes percent escapes and base64, in any order, until JSON is left. */
function jsonIn(payload: string): string | undefined {
  let text = payload.trim();
  for (let layer = 0; layer < MAX_LAYERS && !/^[{[]\s*["{]/.test(text); layer++) {
    text = (text.includes('%') ? unescaped(text) : Buffer.from(text, 'base64').toString()).trim();
  }
  return /^[{[]\s*["{]/.test(text) ? text : undefined;
}

/** Goose lists each variable or header as `NAME=description`, and asks for its value. */
function gooseContent(values: (key: string) => string[]): LinkContent {
  const pairs = (key: string): string[][] => values(key).map((pair) => pair.split(/=(.*)/s, 2));
  const asked = (key: string): DataMap => Object.fromEntries(pairs(key).map(([id]) => [id, `\${input:${id}}`]));
  const inputs = [...pairs('env'), ...pairs('header')].map(([id = '', description = '']) => ({ id, description }));
  const [cmd, url, type, timeout] = ['cmd', 'url', 'type', 'timeout'].map((key) => values(key)[0] ?? null);
  const entry = { cmd, args: values('arg'), url, type, timeout, env: asked('env'), headers: asked('header'), inputs };
  return { name: values('id')[0] ?? values('name')[0] ?? '', entry: entry as DataMap };
}

function contentOf(link: string, layer = 0): LinkContent | undefined {
  if (!link.includes('?') || layer > MAX_LAYERS) return undefined;
  const values = parametersOf(link);
  const query = link.slice(link.indexOf('?') + 1);
  // The link that a site forwards to is its only parameter, or one of several.
  const targets = [query, ...query.split('&', 10)].map((pair) => unescaped(pair.replace(/^\w+=/, '')));
  const forwarded = targets.find(
    (target) => /^[a-z-]+:/.test(target) && INSTALL_PATH.test(target.split('?', 1)[0] ?? ''),
  );
  if (forwarded) return contentOf(forwarded, layer + 1);

  const [config] = values('config');
  const json = config === undefined ? (jsonIn(query) ?? jsonIn(query.split('&', 1)[0] ?? '')) : jsonIn(config);
  if (json) return { json, name: values('name')[0] ?? '', inputs: jsonIn(values('inputs')[0] ?? '') };
  const isSpelledOut = values('cmd').length > 0 || (values('url').length > 0 && INSTALL_PATH.test(link));
  return isSpelledOut ? gooseContent(values) : undefined;
}

/** Undefined if the address is not an install link. A remote server's address can have a `config` parameter too. */
export function readInstallLink(written: string): Outcome<LinkContent> | undefined {
  const link = written.replaceAll('&amp;', '&');
  const content = contentOf(link);
  const isInstaller = INSTALL_PATH.test(link.split('?', 1)[0] ?? '') && (link.includes('?') || !isWebAddress(link));
  const holdsServer = content && ('entry' in content || /"(command|url|serverUrl)"\s*:/.test(content.json));
  if (content && (isInstaller || (holdsServer && !/\/(mcp|sse)\/?\?/.test(link)))) return succeed(content);
  return isInstaller ? BROKEN_LINK : undefined;
}
