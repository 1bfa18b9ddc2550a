import { applyPlan, createHost, planTasks } from 'patchbay';

const host = createHost({ env: process.env });
const plan = await planTasks(host, [
  { kind: 'edit', name: 'notes', patch: { env: { NOTES_KEY: 'made-up-new-key' } } },
  { kind: 'switch', name: 'notes', isOn: false, agents: ['codex'] },
]);
for (const step of plan.steps) console.log(step.state, step.path);
await applyPlan(host, plan);
