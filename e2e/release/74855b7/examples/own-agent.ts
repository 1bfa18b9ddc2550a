import { type AgentDefinition, createHost, detectAgents } from 'patchbay';
import { agentConformance } from 'patchbay/testing';

const acme: AgentDefinition = {
  id: 'acme',
  name: 'Acme',
  sources: ['Acme 1.2.0, run on Linux'],
  commands: [{ name: 'acme', version: { args: ['--version'], sample: 'acme 1.2.0' } }],
};

for (const check of agentConformance(acme)) await check.run();

const [found] = await detectAgents(createHost({ env: process.env }), { definitions: [acme], agents: ['acme'] });
console.log(found?.status, found?.version);
