// Reads the lists of rules for tools that an agent keeps outside its servers' entries.
import { cached } from '../cached.ts';
import type { AgentDefinition } from '../catalog/definition.ts';
import { STRICT_JSON } from '../catalog/forms.ts';
import type { ToolRuleFacts } from '../catalog/mcp-facts.ts';
import { findAll, resolvePath } from '../host/path-template.ts';
import { type EntryList, type FileReader, isLive, isWorthViewing, readEntryList } from './entry-list.ts';
import { rankOf } from './layers.ts';
import type { Location } from './locate.ts';
import { kindOf, type ToolRules } from './tool-rules.ts';

async function separateFiles(
  { host }: FileReader,
  agent: AgentDefinition,
  files: NonNullable<ToolRuleFacts['files']>,
  project: string | undefined,
): Promise<{ location: Location }[]> {
  const context = { home: agent.home, project };
  const usual = {
    agent,
    why: `${agent.name} keeps its rules for tools here.`,
    role: 'chosen',
    facts: { format: 'json', accepts: STRICT_JSON, container: { at: [] }, forms: [] },
    isOwnFile: false,
  } as const;
  const own = (project === undefined ? (['user'] as const) : (['project', 'local'] as const)).flatMap((layer) => {
    const path = resolvePath(host, files[layer], context)?.path;
    return path === undefined ? [] : [{ location: { ...usual, path, isLocal: layer === 'local' } }];
  });
  const managed = project === undefined ? await findAll(host, files.managed, context) : [];
  return [...own, ...managed.map((path) => ({ location: { ...usual, path, isManaged: true } }))];
}

/** Reads one scope's rules as lists of entries, so that they are edited, recorded and undone like any other. */
async function readRuleLists(
  reader: FileReader,
  agent: AgentDefinition,
  facts: ToolRuleFacts,
  serverFiles: readonly EntryList[],
  project: string | undefined,
): Promise<EntryList[]> {
  const files = facts.files
    ? await separateFiles(reader, agent, facts.files, project)
    : serverFiles.filter((file) => isLive(file) && file.project === project);
  const areWanted = await Promise.all(
    files.map(({ location }) => !reader.isForViewing || isWorthViewing(reader, location)),
  );
  const each = files
    .filter((_, at) => areWanted[at])
    .flatMap(({ location }) =>
      facts.lists.map(({ container }) =>
        readEntryList(reader, { ...location, facts: { ...location.facts, container, forms: [] } }, project),
      ),
    );
  return Promise.all(each);
}

interface RuleQuery {
  isNeeded: boolean;
  /** The agent's files of servers. */
  files: readonly EntryList[];
  /** The projects whose rules are read, besides the user's. */
  projects: readonly (string | undefined)[];
  servers: readonly string[];
}

/** `ruleLists` leaves out an administrator's lists. */
export async function readToolRules(
  reader: FileReader,
  agent: AgentDefinition,
  { isNeeded, files, projects, servers }: RuleQuery,
): Promise<{ ruleLists: EntryList[]; rulesFor(project: string | undefined): ToolRules | undefined }> {
  const facts = isNeeded ? agent.mcp?.toolRules : undefined;
  if (!facts) return { ruleLists: [], rulesFor: () => undefined };
  const scopes = [...new Set([undefined, ...projects])];
  const listsOf = (project: string | undefined): Promise<EntryList[]> =>
    readRuleLists(reader, agent, facts, files, project);
  const read = await Promise.all(
    scopes.map((project) =>
      project ? listsOf(project) : cached(reader.userLists, `${agent.id} rules`, () => listsOf(undefined)),
    ),
  );
  // Of two files with equal rank, the catalog lists the winner first.
  const all = read
    .flat()
    .reverse()
    .sort((a, b) => kindOf(a) - kindOf(b) || rankOf(a) - rankOf(b));
  const names = [...new Set(servers)];
  return {
    ruleLists: all.filter(({ location }) => !location.isManaged),
    rulesFor: (project) => ({
      facts,
      lists: all.filter((list) => list.project === undefined || list.project === project),
      servers: names,
    }),
  };
}
