// Serves the window's own files. A file:// page could read any file on the computer.
import { existsSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { protocol, type Session } from 'electron';

const SCHEME = 'patchbay';
export const PAGE_URL = `${SCHEME}://app/index.html`;

const POLICY = {
  'default-src': "'none'",
  'script-src': "'self'",
  'style-src': "'self'",
  // A vendor's icon arrives as a data URL.
  'img-src': 'data:',
  'base-uri': "'none'",
  'form-action': "'none'",
  'frame-ancestors': "'none'",
};

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

/** Works only once, and only before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function servePage(session: Session, folder: string): void {
  const policy = Object.entries(POLICY)
    .map((directive) => directive.join(' '))
    .join('; ');
  // Its successor, `protocol.handle`, first loads Node's whole `fetch`, and the page would wait for that.
  session.protocol.registerBufferProtocol(SCHEME, ({ url }, respond) => {
    const { host, pathname } = new URL(url);
    const type = host === 'app' && /^(\/[\w-]+)+\.\w+$/.test(pathname) ? TYPES[extname(pathname)] : undefined;
    const file = join(folder, pathname);
    if (!type || !existsSync(file)) return respond({ statusCode: 404, data: Buffer.alloc(0) });
    respond({
      data: readFileSync(file),
      headers: { 'content-type': `${type}; charset=utf-8`, 'content-security-policy': policy },
    });
  });
  // Electron grants every permission unless told otherwise.
  session.setPermissionRequestHandler((_view, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  // It would download dictionaries, and the app contacts only what the user has confirmed.
  session.setSpellCheckerEnabled(false);
}
