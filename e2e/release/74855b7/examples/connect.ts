import { applyPlan, createHost, detectAgents, isInstalled, planAdd } from 'patchbay';

const host = createHost({ env: process.env });
const agents = (await detectAgents(host)).filter(isInstalled).map(({ id }) => id);
const server = { name: 'notes', command: 'notes-mcp', env: { NOTES_KEY: 'made-up-key' } };

const plan = await planAdd(host, server, { agents });
for (const file of plan.files) console.log(file.state, file.path);

const { results } = await applyPlan(host, plan);
for (const { name, state, problem } of results) console.log(name, state, problem?.message ?? '');
