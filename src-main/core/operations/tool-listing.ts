// A server's tools, as each agent that has the server gets them. The server is started to ask for them.
import { permissionFor, type TrustOptions } from '../checkup/approval.ts';
import { isStartable } from '../checkup/checkup.ts';
import type { ServerTest } from '../checkup/server-test.ts';
import type { TestOptions } from '../checkup/test-one.ts';
import { testEach } from '../checkup/test-servers.ts';
import { showInvisible } from '../formats/invisible.ts';
import type { ReadHost } from '../host/host.ts';
import { withoutAbsentReaders } from '../inventory/absent-readers.ts';
import { isLive } from '../inventory/entry-list.ts';
import { type InventoryOptions, takeInventory } from '../inventory/inventory.ts';
import { checkProject } from '../inventory/project-folder.ts';
import { type Failure, fail, type Outcome, type Problem, succeed } from '../problem.ts';
import { listOf } from '../words.ts';

export type ListToolsOptions = InventoryOptions & TestOptions & TrustOptions;

/** Says where the server is instead, if it is anywhere. */
async function notFound(
  host: ReadHost,
  name: string,
  { definitions, agents, project }: InventoryOptions,
): Promise<Failure> {
  const { servers } = await takeInventory(host, { definitions, project, everywhere: true });
  const named = servers.filter(({ ref, file }) => ref.name === name && isLive(file));
  const shown = showInvisible(name);
  if (named.length === 0)
    return fail('no-such-server', `No agent has a server named ${shown}.`, 'The command `list` shows the servers.');
  const places = named.map(
    ({ file }) => file.location.agent.name + (file.project === undefined ? '' : ` for the project ${file.project}`),
  );
  const message = `${shown} is set up only in ${listOf([...new Set(places)].map(showInvisible))}.`;
  return fail('no-such-server', message, `Choose ${agents ? 'that agent or ' : ''}that project.`);
}

/** One test for each entry that an agent would start: the user's, and with `project` that project's too. */
export async function listTools(
  host: ReadHost,
  name: string,
  options: ListToolsOptions = {},
): Promise<Outcome<ServerTest[]>> {
  const project = await checkProject(host, options.project);
  const whole = await takeInventory(host, { ...options, project });
  const { servers } = options.agents ? whole : await withoutAbsentReaders(host, whole, []);
  const named = servers.filter(({ raw }) => raw.name === name);
  const targets = named.filter(isStartable);
  if (named.length === 0) return notFound(host, name, { ...options, project });
  if (targets.length === 0) {
    const hint = named.some(({ disabled }) => disabled) ? 'Switch it on first.' : 'The command `doctor` says why.';
    return fail('server-disabled', `No agent would start ${showInvisible(name)}, so its tools cannot be listed.`, hint);
  }
  const permission = await permissionFor(host, targets, servers, options);
  return succeed([...(await testEach(host, targets, permission, options)).values()]);
}

function loosely(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * A switch under a mistyped name would leave the tool on. A name that resembles none is only doubted, since a server
 * may list some tools only at times.
 */
export function doubtToolNames(tests: readonly ServerTest[], asked: readonly string[]): Outcome<Problem[]> {
  const known = [...new Set(tests.flatMap(({ tools = [] }) => tools))];
  // A switch is for one name, which a star is taken to be part of.
  const pattern = asked.find((tool) => tool.includes('*') && !known.includes(tool));
  if (pattern !== undefined)
    return fail(
      'invalid-tool',
      `${showInvisible(pattern)} is a pattern, not a tool’s name.`,
      'Name each tool in full.',
    );
  const unknown = known.length > 0 ? asked.filter((tool) => !known.includes(tool)) : [];
  for (const tool of unknown) {
    const parts = tool.split(/[\s,]+/);
    if (parts.some((part) => known.includes(part)) && parts.length > 1)
      return fail('no-such-tool', `The server has no tool named ${showInvisible(tool)}.`, 'Give each tool by itself.');
    const asSent = tests.flatMap(({ toolList = [] }) => toolList).find(({ sentAs }) => sentAs === tool);
    const meant = asSent?.name ?? known.find((own) => loosely(own) === loosely(tool));
    if (meant)
      return fail('no-such-tool', `The server has no tool named ${showInvisible(tool)}.`, `Its name is ${meant}.`);
  }
  if (unknown.length === 0) return succeed([]);
  const message = `The server lists no tool named ${listOf(unknown.map(showInvisible), 'disjunction')}, so this changes none of those that it has now.`;
  return succeed([{ code: 'no-such-tool', message, hint: 'Check the name. The command `tools` lists them.' }]);
}
