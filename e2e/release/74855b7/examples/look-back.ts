import { applyPlan, checkMachine, createHost, listServers, planUndo } from 'patchbay';

const host = createHost({ env: process.env });
for (const { agent, name } of await listServers(host)) console.log(agent, name);
for (const { code } of (await checkMachine(host)).findings) console.log(code);

const undo = await planUndo(host);
if (undo.ok) await applyPlan(host, undo.value);
else console.error(undo.problem.message, undo.problem.hint);
