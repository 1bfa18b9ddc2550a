import { packageOf } from '../servers/identity.ts';
import type { Server } from '../servers/server.ts';

/** What fixes the code that each kind of runner fetches. An image's tag counts when it has a number in it. */
const PINNED = {
  npm: /.@v?\d+\.\d+\.\d+[\w.+-]*$|#[\da-f]{7,}$/,
  python: /(==|@)v?\d[\w.!+]*$|@[\da-f]{7,}$/,
  image: /:[^/:]*\d[^/:]*$/,
};

/** The package or image that a runner fetches in whatever version is current. A local path is none. */
export function unpinnedPackageOf(server: Server): string | undefined {
  const fetched = packageOf(server);
  if (!fetched || /^([A-Za-z]:[\\/]|[\\/.~$]|file:|$)|\.(tgz|whl)$/.test(fetched.spec)) return undefined;
  return PINNED[fetched.kind].test(fetched.spec) ? undefined : fetched.name;
}
