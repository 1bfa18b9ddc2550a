import type { AppRule } from './definition.ts';

/** A macOS bundle, installed for everyone or for this user. */
export function macApp(name: string, bundleId?: string): AppRule[] {
  return ['/Applications', '~/Applications'].map((folder) => ({ path: { darwin: `${folder}/${name}.app` }, bundleId }));
}

/** A plugin's folder, in any version of a JetBrains IDE or of Android Studio. On Linux there is no `plugins` level. */
export function jetbrainsPlugin(folder: string): AppRule[] {
  return ['JetBrains/*', 'Google/AndroidStudio*'].map((ide) => ({
    path: { linux: `{share}/${ide}/${folder}`, otherwise: `{app}/${ide}/plugins/${folder}` },
    isExtension: true,
  }));
}
