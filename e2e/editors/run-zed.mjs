// Opens the current folder in Zed, which starts its servers by itself. Run it sealed: that also ends what it starts.
//
//   node run-zed.mjs PREFIX LOG SERVER...
import { spawn } from 'node:child_process';
import { startDisplay } from './display.mjs';
import { keepRunning, waitForConnections } from './wait.mjs';

const [prefix, log, ...names] = process.argv.slice(2);
const env = { ...process.env, DISPLAY: await startDisplay(), ZED_ALLOW_ROOT: 'true', ZED_ALLOW_EMULATED_GPU: '1' };

// Zed asks the login shell for its environment only when its output is not a terminal, as on a desktop.
keepRunning('Zed', spawn(`${prefix}/lib/zed/zed-editor`, [process.cwd()], { env, stdio: 'inherit' }));
await waitForConnections(log, names);
process.exit();
