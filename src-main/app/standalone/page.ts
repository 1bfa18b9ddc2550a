// Serves the window's own files. A file:// page could read any file on the computer.
import { readFile } from 'node:fs/promises';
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
  session.protocol.handle(SCHEME, async (request) => {
    const { host, pathname } = new URL(request.url);
    const type = host === 'app' && /^(\/[\w-]+)+\.\w+$/.test(pathname) ? TYPES[extname(pathname)] : undefined;
    const body = type && (await readFile(join(folder, pathname)).catch(() => undefined));
    if (!body) return new Response(null, { status: 404 });
    return new Response(body, {
      headers: { 'content-type': `${type}; charset=utf-8`, 'content-security-policy': policy },
    });
  });
  // Electron grants every permission unless told otherwise.
  session.setPermissionRequestHandler((_view, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  // It would download dictionaries, and the app contacts only what the user has confirmed.
  session.setSpellCheckerEnabled(false);
}
