// Makes a .deb of an app's folder with dpkg-deb. electron-builder's own deb target would download a tool.
import fs from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { COMMAND_LINE_FLAG } from '../packaged/command-line.ts';
import { type Brand, BUNDLE_TYPE } from './brand.ts';
import type { Job } from './job.ts';
import { runTool } from './tools.ts';

const ARCHITECTURES = { x64: 'amd64', arm64: 'arm64' };

// GTK brings the rest of what Electron links to. Debian 13 and Ubuntu 24.04 have the t64 names.
const DEPENDS = [
  'libgtk-3-0t64 | libgtk-3-0',
  'libasound2t64 | libasound2',
  'libnss3',
  'libgbm1',
  'libudev1',
  'libxkbcommon0',
];

function desktopEntry({ name, id, description, opensBundles }: Brand): string[] {
  return [
    '[Desktop Entry]',
    'Type=Application',
    `Name=${name}`,
    `Comment=${description.replaceAll('\\', '\\\\')}`,
    `Exec=/opt/${id}/${id}${opensBundles ? ' %f' : ''}`,
    ...(opensBundles ? [`MimeType=${BUNDLE_TYPE.mimeType};`] : []),
    `Icon=${id}`,
    'Terminal=false',
    'Categories=Development;',
    `StartupWMClass=${id}`,
  ];
}

/** The command line opens no page, so it needs no sandbox, and runs as root and from an unpacked copy too. */
function launcher({ id }: Brand): string[] {
  const flags = `--no-sandbox --no-zygote --log-level=3 ${COMMAND_LINE_FLAG}`;
  return ['#!/bin/sh', 'self=$(/bin/readlink -f "$0")', `exec "\${self%/bin/*}/${id}" ${flags} "$@"`];
}

/** dpkg's triggers take it into the desktop's list of file types. */
function mimeDefinition(): string[] {
  const { mimeType, description, extensions } = BUNDLE_TYPE;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">',
    `  <mime-type type="${mimeType}">`,
    `    <comment>${description}</comment>`,
    '    <sub-class-of type="application/zip"/>',
    ...extensions.map((extension) => `    <glob pattern="*.${extension}"/>`),
    '  </mime-type>',
    '</mime-info>',
  ];
}

/** Whatever the builder's umask was, every user may read and nobody but root may write. Gives the size in KiB. */
function settleModes(path: string): number {
  const stats = fs.lstatSync(path);
  if (stats.isSymbolicLink()) return 1;
  fs.chmodSync(path, stats.isDirectory() || stats.mode & 0o100 ? 0o755 : 0o644);
  if (!stats.isDirectory()) return Math.ceil(stats.size / 1024);
  return fs.readdirSync(path).reduce((size, name) => size + settleModes(join(path, name)), 1);
}

/** Moves `app` into the package, which is made in `work`. */
export async function buildDeb(job: Job, app: string, arch: keyof typeof ARCHITECTURES, work: string): Promise<string> {
  const { brand } = job;
  const { id } = brand;
  const tree = join(work, 'deb');
  function place(name: string): string {
    fs.mkdirSync(dirname(join(tree, name)), { recursive: true });
    return join(tree, name);
  }
  const write = (name: string, lines: string[]): void => fs.writeFileSync(place(name), `${lines.join('\n')}\n`);

  fs.renameSync(app, place(`opt/${id}`));
  write(`opt/${id}/bin/${id}`, launcher(brand));
  fs.chmodSync(place(`opt/${id}/bin/${id}`), 0o755);
  // The link is relative, so that it also works in an unpacked copy.
  fs.symlinkSync(`../../opt/${id}/bin/${id}`, place(`usr/bin/${id}`));
  const kind = extname(brand.linuxIcon).toLowerCase();
  // A theme has folders only for certain sizes, while pixmaps takes any.
  const icons = kind === '.svg' ? 'usr/share/icons/hicolor/scalable/apps' : 'usr/share/pixmaps';
  fs.copyFileSync(brand.linuxIcon, place(`${icons}/${id}${kind}`));
  write(`usr/share/applications/${id}.desktop`, desktopEntry(brand));
  if (brand.opensBundles) write(`usr/share/mime/packages/${id}.xml`, mimeDefinition());

  const architecture = ARCHITECTURES[arch];
  // For dpkg, only a tilde sorts a prerelease before its release.
  const version = brand.version.replace('-', '~');
  write('DEBIAN/control', [
    `Package: ${id}`,
    `Version: ${version}`,
    `Architecture: ${architecture}`,
    `Maintainer: ${brand.publisher}`,
    `Installed-Size: ${settleModes(tree)}`,
    `Depends: ${DEPENDS.join(', ')}`,
    // Keys reach the keychain through `secret-tool`.
    'Recommends: xdg-utils, libsecret-tools',
    'Section: devel',
    'Priority: optional',
    ...(brand.homepage ? [`Homepage: ${brand.homepage}`] : []),
    `Description: ${brand.description}`,
  ]);
  settleModes(join(tree, 'DEBIAN'));
  // Chromium's sandbox needs this helper wherever ordinary users may not make namespaces, as on Ubuntu 24.04.
  fs.chmodSync(join(tree, 'opt', id, 'chrome-sandbox'), 0o4755);

  const file = join(work, `${id}_${version}_${architecture}.deb`);
  // Every dpkg reads xz, whose higher levels take minutes longer. dpkg-deb's own variable can choose another.
  const compressor = job.env.DPKG_DEB_COMPRESSOR_TYPE ?? 'xz';
  await runTool(job, ['dpkg-deb', '--root-owner-group', `-Z${compressor}`, '-z1', '--build', tree, file], {
    what: 'The .deb could not be made',
    hint: 'Mend that, then package again.',
  });
  return file;
}
