// This computer's store for keys, and where its launcher is.
import { pathsOf, type ReadHost } from '../host/host.ts';
import { keychainFolder } from './folder.ts';
import { macosKeychain } from './macos.ts';
import { secretService } from './secret-service.ts';
import type { KeyStore } from './store.ts';
import { credentialManager } from './windows.ts';

export function storeOf({ platform }: ReadHost): KeyStore {
  return { darwin: macosKeychain, linux: secretService, win32: credentialManager }[platform];
}

export function launcherScriptPath(host: ReadHost): string {
  return pathsOf(host).join(keychainFolder(host), storeOf(host).script(host).name);
}
