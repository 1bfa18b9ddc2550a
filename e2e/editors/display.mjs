// A virtual display for a sealed run. It ends with the run.
import { spawn } from 'node:child_process';

/** Gives the value for DISPLAY. */
export function startDisplay() {
  // Only the abstract socket belongs to this run's network. A socket file in /tmp could replace another display's.
  const sockets = ['-nolisten', 'tcp', '-nolisten', 'unix'];
  const xvfb = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1280x800x24', '-noreset', ...sockets], {
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
  });
  return new Promise((resolve, reject) => {
    xvfb.stdio[3].once('data', (number) => resolve(`:${String(number).trim()}`));
    xvfb.once('error', reject).once('exit', () => reject(new Error('Xvfb did not start.')));
  });
}
