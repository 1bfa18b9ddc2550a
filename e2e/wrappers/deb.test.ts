// The real .debs of e2e/packages are not compressed, to save time.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { brandOf } from '../../src-main/packaging/brand.ts';
import { buildDeb } from '../../src-main/packaging/deb.ts';
import { ROOT } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

test('a .deb is compressed with xz, which every dpkg reads', async () => {
  const box = sandbox({ 'app/chrome-sandbox': 'helper' }, { PATH: '/usr/bin:/bin' });
  const job = { brand: brandOf({}, ROOT), cwd: box.home, env: box.env, signal: new AbortController().signal };
  const file = await buildDeb(job, box.at('app'), 'x64', box.home);
  expect(fs.readFileSync(file, 'latin1')).toContain('data.tar.xz');
  expect(execFileSync('dpkg-deb', ['--contents', file], { encoding: 'utf8' })).toContain('opt/patchbay/chrome-sandbox');
});
