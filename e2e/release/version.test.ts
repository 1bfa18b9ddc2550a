import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { ROOT, runProcess } from '../support/sandbox.ts';
import { sandbox } from '../support/test-sandbox.ts';

const MANIFESTS = ['wrappers/python/pyproject.toml', 'wrappers/rust/Cargo.toml'];
const read = (name: string) => fs.readFileSync(path.join(ROOT, name), 'utf8');
const { version } = JSON.parse(read('package.json'));

test('every manifest has the version in package.json, as `npm version` leaves them', () => {
  const [python, rust] = MANIFESTS.map((name) => parse(read(name)));
  const lock = JSON.parse(read('package-lock.json'));
  const versions = [python.project.version, rust.package.version, lock.version, lock.packages[''].version];
  expect(versions).toEqual([version, version, version, version]);
});

test.each([
  ['7.1.0-beta.2', 0, '7.1.0-beta.2'],
  ['7.1.0-nightly', 2, version],
])('for %s, the script exits with %i and leaves %s', async (wanted, code, left) => {
  const copied = [...MANIFESTS, 'scripts/version.ts', 'src-main/core/version.ts'].map((name) => [name, read(name)]);
  const box = sandbox({ ...Object.fromEntries(copied), 'package.json': JSON.stringify({ version: wanted }) });
  const args = [path.join(ROOT, 'node_modules/.bin/tsx'), 'scripts/version.ts'];
  expect((await runProcess(process.execPath, args, { env: box.env, cwd: box.home })).code).toBe(code);
  for (const name of MANIFESTS) expect(box.read(name)).toBe(read(name).replace(`"${version}"`, `"${left}"`));
});
