// Freezes the built package under the version in package.json.
import fs from 'node:fs';
import path from 'node:path';
import { createSandbox, ROOT, type Sandbox } from '../../support/sandbox.ts';
import { readCommands } from '../help.ts';
import { frozenPath, PACKAGE } from '../releases.ts';
import { fillTroubledHome } from '../troubled-home.ts';
import { gatherDeclarations } from './declarations.ts';
import { makeHistory } from './history.ts';

async function inSandbox<T>(work: (box: Sandbox) => Promise<T>): Promise<T> {
  const box = createSandbox();
  return work(box).finally(box.dispose);
}

async function makeReport(box: Sandbox): Promise<string> {
  fillTroubledHome(box);
  await box.cli(['doctor', '--start-servers', '--project', 'shop', '--report', 'report.json']);
  return box.read('report.json').replaceAll(box.env.PATCHBAY_SYSTEM_ROOT, '');
}

function save(name: string, content: string | object): void {
  const file = frozenPath(PACKAGE.version, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`);
}

if (fs.existsSync(frozenPath(PACKAGE.version, 'exports.json')))
  throw new Error(`${PACKAGE.version} is frozen already.`);

const declarations = gatherDeclarations();
const commands = await inSandbox(readCommands);
const history = await inSandbox(makeHistory);
const report = await inSandbox(makeReport);

save('declarations.d.ts', declarations.text);
save('exports.json', declarations.exports);
save('commands.json', commands);
save('history.json', history.expected);
for (const { name, text } of history.folder) save(`history/${name}`, text);
save('report.json', report);
fs.cpSync(path.join(ROOT, 'resources/schemas'), frozenPath(PACKAGE.version, 'schemas'), { recursive: true });
