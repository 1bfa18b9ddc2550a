// Planted keys, and where they must never be.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { examine } from '../../../src-main/core/checkup/checkup.ts';
import { reportJson, reportOf } from '../../../src-main/core/checkup/report.ts';
import { reportMarkdown } from '../../../src-main/core/checkup/report-markdown.ts';
import { exportSetup } from '../../../src-main/core/operations/export.ts';
import { readServers } from '../../../src-main/core/operations/servers.ts';
import { listHistory } from '../../../src-main/core/store/history.ts';
import { AGENTS, type State, type World } from './world.ts';

const MARK = 'Zq7Kf3Xw';

/** A key says whose it is. */
export const keyFor = (program: string, step: number) => `${program}-${MARK}${step}`;

export function expectNoKey(what: string, output: unknown) {
  expect(JSON.stringify(output).match(`.{0,80}${MARK}`)?.[0], `a key in ${what}`).toBeUndefined();
}

export async function checkKeys(world: World, { entries }: State) {
  const [host, options] = [world.host(), { agents: AGENTS, project: world.project }];
  const examination = await examine(host, { ...options, versionProbe: false });
  const report = reportOf(host, examination);
  expectNoKey('the checkup', [examination.checkup, reportJson(report), reportMarkdown(report, 'Patchbay')]);
  expectNoKey('the list', await readServers(host, options));
  expectNoKey('an export', [await exportSetup(host, options), await exportSetup(host, { agents: AGENTS })]);
  expectNoKey('history', await listHistory(host));
  for (const name of world.git('ls-files', '--cached', '--others', '--exclude-standard').split('\n').filter(Boolean))
    expectNoKey(`${name}, which git would take`, fs.readFileSync(path.join(world.project, name), 'utf8'));
  for (const { place, program, key } of entries)
    if (typeof key === 'string') expect(key, `the key of ${place}`).toMatch(`${program}-`);
}
