import fs from 'node:fs';
import { expect } from '@playwright/test';

export function isAlive(pid: number) {
  const stat = `/proc/${pid}/stat`;
  // In a container, an orphan that has ended may never be reaped.
  return fs.existsSync(stat) && !/\) Z /.test(fs.readFileSync(stat, 'utf8'));
}

/** A command that never answers. `started` gives the id of its next run. */
export function hangingCommand(box, name: string) {
  const file = box.command(name, `echo $$ > "${box.at(`${name}.pid`)}"\nexec /bin/sleep 120`);
  async function started() {
    await expect.poll(() => box.exists(`${name}.pid`) && box.read(`${name}.pid`)).toMatch(/\d\n/);
    const pid = Number(box.read(`${name}.pid`));
    fs.rmSync(box.at(`${name}.pid`));
    expect(isAlive(pid)).toBe(true);
    return pid;
  }
  return { file, started };
}
