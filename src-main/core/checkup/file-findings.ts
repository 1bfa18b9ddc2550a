// What is wrong with config files as wholes, and with the agents themselves.

import { type Detection, isInstalled } from '../detect/detection.ts';
import { isEmpty, sameData, valueAt } from '../formats/data.ts';
import { entryRefOf, isLive, type SeenFile } from '../inventory/seen-file.ts';
import { readLimits } from '../servers/limits.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import type { Holding } from '../store/holding.ts';
import type { ChangeRecord } from '../store/record.ts';
import { type Diagnosis, diagnosis } from './finding.ts';
import type { Fix } from './fixes.ts';

/** Past our own limits, the agent may well read the file. */
const OUR_LIMITS = /^(too-large|too-deep|yaml-aliases|duplicate-key|.*json5.*)$/;
const OTHERS_KEYS = ['mcpServers', 'mcp_servers', 'servers', 'context_servers'];

export function fileFindings(file: SeenFile): Diagnosis[] {
  const { location, read } = file;
  const { agent, path, facts } = location;
  const about = { agent: agent.id, path, local: location.isLocal };
  if (!isLive(file)) return [];
  if (!read.ok) {
    const isOurLimit =
      OUR_LIMITS.test(read.problem.code) && !(read.problem.code === 'duplicate-key' && facts.format !== 'json');
    const isUnchecked = isOurLimit || location.isLocal;
    const lead = isUnchecked
      ? `${location.isLocal ? 'This project’s part of the' : 'This'} file could not be checked.`
      : `${agent.name} cannot read this file, so none of its servers work.`;
    return [
      diagnosis(
        {
          ...read.problem,
          code: isUnchecked ? 'config-not-checked' : 'config-unreadable',
          message: `${lead} ${read.problem.message}`,
        },
        about,
      ),
    ];
  }
  const { document, bytes } = read.value;
  const found: Diagnosis[] = [];
  if (document.bom && facts.rejectsBom) {
    const message = `The file starts with an invisible mark (a byte order mark) that ${agent.name} cannot read past.`;
    const problem = { code: 'bom-rejected', message, hint: 'Save it as UTF-8 without the mark.' };
    found.push(diagnosis(problem, about, { label: 'Remove the mark', fix: { kind: 'remove-mark', at: file.ref } }));
  }
  if (bytes && document.text.trim() === '' && facts.format === 'json' && !facts.accepts?.empty) {
    found.push(
      diagnosis(
        {
          code: 'config-empty',
          message: `The file is empty, which ${agent.name} may take for damage.`,
          hint: 'Put {} in it, or add a server.',
        },
        about,
      ),
    );
  }
  const [ownKey] = facts.container.at;
  for (const key of OTHERS_KEYS.filter(
    (other) => ownKey && other !== ownKey && !isEmpty(valueAt(document.parsed.data, [other])),
  )) {
    const message = `The file has servers under “${key}”, where ${agent.name} does not look.`;
    found.push(
      diagnosis(
        {
          code: 'config-not-read',
          message,
          hint: `Set them up again; they belong under “${facts.container.at.join('.')}”.`,
        },
        about,
      ),
    );
  }
  return found;
}

export interface Vanished {
  file: SeenFile;
  holding: Holding;
}

/** Entries that we wrote, that nobody removed through us, and that are gone. */
export function vanishedEntries(files: readonly SeenFile[]): Vanished[] {
  return files
    .filter((file) => file.read.ok && isLive(file))
    .flatMap((file) => {
      const present = new Set(file.read.ok ? file.read.value.entries.map(({ name }) => name) : []);
      const isGone = ({ name, fingerprint, aside, agents }: Holding): boolean =>
        fingerprint !== undefined && !aside && agents.includes(file.ref.agent) && !present.has(name);
      return [...file.holdings.values()].filter(isGone).map((holding) => ({ file, holding }));
    });
}

/** Only history has the entry itself. Once that has forgotten it, its loss is taken as meant. */
export function vanishedFindings({ file, holding }: Vanished, records: readonly ChangeRecord[]): Diagnosis[] {
  const { name } = holding;
  const record = records.find(({ id }) => id === holding.changedBy);
  const edit = record?.edits.find((other) => other.name === name && sameData(other.container.at, holding.container));
  if (!record || !edit) return [];
  const { agent, path } = file.location;
  const found = readEntry(dialectOf(file.location), name, edit.after);
  const problem = {
    code: 'entry-vanished',
    message: `Patchbay added ${name} on ${record.time.slice(0, 10)}, and it is no longer in the file.`,
    hint: `If you did not remove it, ${agent.name} overwrote it. Quit the agent, then put it back.`,
  };
  const fix: Fix | undefined = found && {
    kind: 'add',
    at: entryRefOf(file, name),
    server: { ...found.server, secrets: edit.secrets },
    limits: readLimits(file.location, found.form, edit.after),
  };
  return [diagnosis(problem, { agent: agent.id, server: name, path }, fix && { label: 'Put it back', fix })];
}

export function agentFindings(agent: Detection, files: readonly SeenFile[]): Diagnosis[] {
  const about = { agent: agent.id };
  const found = agent.problems.map((problem) => diagnosis({ ...problem, code: 'agent-not-checked' }, about));
  const commands = agent.evidence.filter(({ heuristic }) => heuristic === 'binary').map(({ path }) => path);
  const nameOf = (path: string): string => path.replace(/^.*[\\/]|\.(exe|cmd|bat)$/gi, '');
  const copies = commands.filter((path) => nameOf(path) === nameOf(commands[0] ?? ''));
  if (copies.length > 1) {
    const message = `${agent.name} is installed ${copies.length} times: ${copies.join(', ')}.`;
    found.push(
      diagnosis(
        {
          code: 'competing-installs',
          message,
          hint: 'A terminal runs the first. Remove the others if it is out of date.',
        },
        about,
      ),
    );
  }
  // Agents share some project files, so only the user's own say anything about this one.
  const own = files.filter(({ location, project }) => location.agent.id === agent.id && project === undefined);
  const left = agent.evidence[0]?.path ?? own.find(({ read }) => !read.ok || read.value.bytes)?.location.path;
  if (left !== undefined && !isInstalled(agent) && agent.status !== 'unknown') {
    const what = agent.status === 'found' ? 'saved data' : 'a settings file';
    const message = `There is ${what} of ${agent.name} here, but the program itself was not found.`;
    found.push(
      diagnosis(
        { code: 'agent-leftovers', message, hint: 'If it has been removed, nothing needs doing.' },
        { ...about, path: left },
      ),
    );
  }
  return found;
}
