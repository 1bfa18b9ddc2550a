// electron-builder's part: the app's folder on every system, and the dmg and the NSIS installer.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Configuration } from 'electron-builder';
import { build as bundle } from 'vite';
import { VENDOR_FOLDER } from '../../src-main/core/operations/packaged-source.ts';
import { bundlePrograms } from '../bundle-programs.ts';
import { ROOT, type Runtime } from '../electron-runtime.ts';
import { type Brand, BUNDLE_TYPE } from './brand.ts';
import { buildDeb } from './deb.ts';
import { copyVendor, type Vendor } from './vendor.ts';

export interface Job {
  brand: Brand;
  vendor?: Vendor;
  runtime: Runtime;
  /** A temporary folder. */
  work: string;
}

const FUSES: Configuration['electronFuses'] = {
  runAsNode: false,
  enableNodeOptionsEnvironmentVariable: false,
  enableNodeCliInspectArguments: false,
  grantFileProtocolExtraPrivileges: false,
  onlyLoadAppFromAsar: true,
  enableEmbeddedAsarIntegrityValidation: true,
  // The app has no cookies, and this fuse would make it ask for the keychain.
  enableCookieEncryption: false,
  // Flipping a fuse breaks Electron's own signature, and Apple silicon runs nothing without one.
  resetAdHocDarwinSignature: true,
};

async function bundleEntry(outDir: string): Promise<void> {
  const rolldownOptions = {
    input: join(ROOT, 'src-main/packaged/start.ts'),
    external: 'electron',
    output: { format: 'es', entryFileNames: 'start.mjs' },
  } as const;
  await bundle({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    build: { ssr: true, target: 'es2023', outDir, emptyOutDir: false, rolldownOptions },
  });
}

/** Everything is bundled, so the asar gets the built files and a package.json with no dependencies. */
async function stageApp({ name, id, version, description, publisher }: Brand, folder: string): Promise<void> {
  const out = join(folder, 'out');
  const builder = join(ROOT, 'node_modules/electron-vite/bin/electron-vite.js');
  execFileSync(process.execPath, [builder, 'build', '--logLevel', 'error'], { cwd: ROOT, stdio: ['ignore', 2, 2] });
  fs.cpSync(join(ROOT, 'out'), out, { recursive: true });
  await bundlePrograms(['in-app'], join(out, 'cli'));
  await bundleEntry(out);
  const metadata = {
    name: id,
    productName: name,
    // Lets a Linux desktop give the window its entry's name and icon.
    desktopName: `${id}.desktop`,
    version,
    description,
    author: publisher,
    main: 'out/start.mjs',
  };
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify(metadata, null, 2));
}

function electronOf({ source, folder }: Runtime): Pick<Configuration, 'electronDist' | 'electronVersion'> {
  const electronVersion = fs.readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  // On macOS and Windows, electron-builder unpacks the same release from Electron's own archive.
  return source === 'download' && process.platform !== 'linux'
    ? { electronVersion }
    : { electronVersion, electronDist: folder };
}

/** Claude Desktop opens these too, and on macOS stays the first choice where it is installed. */
function fileAssociations(): Configuration['fileAssociations'] {
  const { extensions, description } = BUNDLE_TYPE;
  return extensions.map((ext) => ({ ext, name: description, description, role: 'Viewer', rank: 'Alternate' }));
}

/** Signing needs no setting: electron-builder reads CSC_LINK, APPLE_ID and their like from the environment. */
function configurationOf({ brand, vendor, runtime, work }: Job): Configuration {
  return {
    ...electronOf(runtime),
    appId: brand.appId,
    productName: brand.name,
    artifactName: `${brand.id}-\${version}-\${arch}.\${ext}`,
    directories: { output: join(work, 'built') },
    files: ['out/**', 'package.json'],
    asar: true,
    fileAssociations: brand.opensBundles ? fileAssociations() : undefined,
    electronFuses: FUSES,
    electronLanguages: ['en', 'en-US'],
    publish: null,
    // Returning false tells electron-builder that there are no modules to install or collect.
    beforeBuild: async () => false,
    // This runs before signing, so a vendor's programs are signed with the app.
    afterPack: async ({ packager, appOutDir }) => {
      const resources = packager.getResourcesDir(appOutDir);
      fs.rmSync(join(resources, 'default_app.asar'), { force: true });
      fs.copyFileSync(join(ROOT, 'LICENSE'), join(resources, 'LICENSE.patchbay.txt'));
      if (vendor) copyVendor(vendor, join(resources, VENDOR_FOLDER));
    },
    // No AppImage and no portable .exe: they run from a temporary folder, and agents keep the server's path.
    linux: { target: 'dir', executableName: brand.id, icon: brand.icon },
    mac: { target: 'dmg', icon: brand.icon, category: 'public.app-category.developer-tools', hardenedRuntime: true },
    dmg: { writeUpdateInfo: false },
    win: { target: 'nsis', icon: brand.icon },
    nsis: { oneClick: true, perMachine: false, differentialPackage: false },
  };
}

/** Gives this system's installer, inside `job.work`. */
export async function buildInstaller(job: Job): Promise<string> {
  const projectDir = join(job.work, 'app');
  await stageApp(job.brand, projectDir);
  const { build } = await import('electron-builder');
  const made = await build({ projectDir, config: configurationOf(job), publish: 'never' });
  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
  if (process.platform === 'linux') return buildDeb(job.brand, join(job.work, 'built', unpacked), job.work);
  const installer = made.find((file) => /\.(dmg|exe)$/.test(file));
  if (!installer) throw new Error('electron-builder made no installer.');
  return installer;
}
