import { cpus, totalmem } from 'node:os';
import { measureApp } from './app.ts';
import { measureCli, measureClients, measureExecutable, measureLarge, measureMany } from './cli.ts';
import { measureGrowth } from './growth.ts';
import { measureInstalled } from './installed.ts';
import { measureKeychain } from './keychain.ts';
import { measurePaste } from './paste.ts';
import { measureProjects } from './projects.ts';
import { measureReports } from './reports.ts';
import { measureScale } from './scale.ts';
import { measureStalls } from './stalls.ts';
import { measureStarts } from './starts.ts';

const setup = JSON.parse(process.argv[2]);
const GROUPS = {
  app: measureApp,
  cli: measureCli,
  clients: measureClients,
  executable: measureExecutable,
  growth: measureGrowth,
  installed: measureInstalled,
  keychain: measureKeychain,
  large: measureLarge,
  many: measureMany,
  paste: measurePaste,
  projects: measureProjects,
  reports: measureReports,
  scale: measureScale,
  stalls: measureStalls,
  starts: measureStarts,
};

console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`,
);
console.log('| Work | Against | Ours | Theirs | Ratio | At most |\n|---|---|---|---|---|---|');
for (const group of setup.groups) await GROUPS[group](setup);
