// What is wrong with config files as wholes.

import { sameData } from '../formats/data.ts';
import type { Document } from '../formats/document.ts';
import { showInvisible } from '../formats/invisible.ts';
import { type EntryList, entryRefOf, isLive } from '../inventory/entry-list.ts';
import { hasMoved } from '../inventory/migrated.ts';
import { isRefusedFile } from '../inventory/neighbours.ts';
import { repairFile } from '../inventory/repair-file.ts';
import { type Stray, straysIn } from '../inventory/stray-servers.ts';
import type { Problem } from '../problem.ts';
import { readLimits } from '../servers/limits.ts';
import { dialectOf, readEntry } from '../servers/read-entry.ts';
import { valueInFile } from '../store/entry-edit.ts';
import type { OwnedEntry } from '../store/owned-entry.ts';
import type { ChangeRecord } from '../store/record.ts';
import { type Diagnosis, diagnosis, privatePlaceOf } from './finding.ts';
import { asPluginFinding } from './plugin-findings.ts';
import type { Repair, RepairOffer } from './repairs.ts';

function unreadProblem(file: EntryList, problem: Problem): Problem {
  const { agent, isLocal } = file.location;
  if (isRefusedFile(file)) {
    const message = `${agent.name} cannot read this file, so none of its servers work. ${problem.message}`;
    return { ...problem, code: 'config-unreadable', message };
  }
  const message =
    problem.code === 'agent-rejects-syntax'
      ? `${agent.name} may not read this file, which has a comment or a trailing comma at line ${problem.line}.`
      : `${isLocal ? 'This project’s part of the' : 'This'} file could not be checked. ${problem.message}`;
  return { ...problem, code: 'config-not-checked', message };
}

/** Servers under a key that the agent does not read, except those that another agent reads there. */
function lostServers(file: EntryList, document: Document, files: readonly EntryList[]): Stray[] {
  const otherKeys = files.flatMap((other) =>
    other !== file && other.target === file.target ? other.ref.container[0] : [],
  );
  return straysIn(document, file.location.facts).filter(({ path }) => !otherKeys.some((key) => key === path[0]));
}

function problemsOf(file: EntryList, files: readonly EntryList[]): Problem[] {
  const { location, read } = file;
  const { agent, facts } = location;
  if (!read.ok) return [unreadProblem(file, read.problem)];
  const { document, bytes } = read.value;
  const problems: Problem[] = [];
  if (document.bom && facts.rejectsBom) {
    const message = `The file starts with an invisible mark (a byte order mark) that ${agent.name} cannot read past.`;
    problems.push({ code: 'bom-rejected', message, hint: 'Save it as UTF-8 without the mark.' });
  }
  if (bytes && document.text.trim() === '' && facts.format === 'json' && !facts.accepts?.empty) {
    const message = `The file is empty, which ${agent.name} ${facts.rejectsEmpty ? 'takes' : 'may take'} for damage.`;
    const code = facts.rejectsEmpty ? 'config-unreadable' : 'config-empty';
    problems.push({ code, message, hint: 'Put {} in it, or add a server.' });
  }
  const strays = location.isManaged ? [] : lostServers(file, document, files);
  if (strays[0]) {
    const [key, name] = strays[0].path;
    const where = name === undefined ? 'at its top' : `under “${key}”`;
    const names = strays.slice(0, 5).map((stray) => showInvisible(stray.name));
    const message = `The file has servers ${where}, where ${agent.name} does not look: ${names.join(', ')}.`;
    problems.push({ code: 'config-not-read', message, hint: `They belong under “${facts.container.at.join('.')}”.` });
  }
  return problems;
}

async function repairOffer(file: EntryList, { code }: Problem): Promise<RepairOffer | undefined> {
  const { location, bytes, ref } = file;
  const repair: Repair = { kind: 'repair-file', at: ref };
  if (location.isManaged || location.isLocal) return undefined;
  if (code === 'bom-rejected') return { label: 'Remove the mark', repair };
  if (!(await repairFile(bytes, location.facts))) return undefined;
  return {
    label: code === 'config-not-read' ? 'Move them' : 'Repair it',
    repair,
    isOptional: code === 'config-not-checked',
  };
}

export function fileFindings(file: EntryList, files: readonly EntryList[]): Promise<Diagnosis[]> {
  const { agent, path, plugin } = file.location;
  const found = (isLive(file) ? problemsOf(file, files) : []).map(async (problem) => {
    const offer = await repairOffer(file, problem);
    const hint = offer && !file.read.ok ? 'This can be repaired, and you see the change first.' : problem.hint;
    const own = diagnosis({ ...problem, hint }, { agent: agent.id, path, ...privatePlaceOf(file) }, offer);
    return plugin ? asPluginFinding(plugin, own) : own;
  });
  return Promise.all(found);
}

/** For a file that holds only an agent's rules for tools. A fault in a file of servers is reported for the servers. */
export async function ruleFileFindings(list: EntryList, files: readonly EntryList[]): Promise<Diagnosis[]> {
  const { read, location, project } = list;
  const { agent, path } = location;
  if (read.ok || files.some((file) => isLive(file) && file.target === list.target)) return [];
  const problem: Problem = {
    ...read.problem,
    code: 'config-not-checked',
    message: `${agent.name} may ignore this file’s rules, so tools that are switched off there may be on. ${read.problem.message}`,
  };
  const offer = await repairOffer(list, problem);
  return [diagnosis(problem, { agent: agent.id, path, project }, offer && { ...offer, isOptional: false })];
}

export interface Vanished {
  file: EntryList;
  owned: OwnedEntry;
}

/** Entries that we wrote, that nobody removed through us, and that are gone. */
export function vanishedEntries(files: readonly EntryList[]): Vanished[] {
  return files
    .filter((file) => file.read.ok && isLive(file))
    .flatMap((file) => {
      const present = new Set(file.read.ok ? file.read.value.entries.map(({ name }) => name) : []);
      const successor = files.find(
        ({ location, ref, project }) => location.successor && ref.agent === file.ref.agent && project === file.project,
      );
      const isGone = ({ name, fingerprint, disabledEntry, agents }: OwnedEntry): boolean =>
        fingerprint !== undefined &&
        !disabledEntry &&
        agents.includes(file.ref.agent) &&
        !present.has(name) &&
        !(successor && hasMoved(file, successor, name));
      return [...file.ownedEntries.values()].filter(isGone).map((owned) => ({ file, owned }));
    });
}

/** Reported only while history still has the entry to restore. After that, its removal is taken as intended. */
export function vanishedFindings({ file, owned }: Vanished, records: readonly ChangeRecord[]): Diagnosis[] {
  const { name } = owned;
  const record = records.find(({ id }) => id === owned.changedBy);
  const edit = record?.edits.find((other) => other.name === name && sameData(other.container.at, owned.container));
  if (!record || !edit) return [];
  const { agent, path } = file.location;
  const found = readEntry(dialectOf(file.location), name, valueInFile(edit.after));
  const problem: Problem = {
    code: 'entry-vanished',
    message: `${name} was added on ${record.time.slice(0, 10)}, and it is no longer in the file.`,
    hint: `If you did not remove it, ${agent.name} overwrote it. Quit the agent, then put it back.`,
  };
  const repair: Repair | undefined = found && {
    kind: 'put-back',
    at: entryRefOf(file, name),
    server: { ...found.server, secrets: edit.secrets },
    limits: readLimits(file.location, found.form, valueInFile(edit.after)),
  };
  const offer = repair && { label: 'Put it back', repair, isOptional: true };
  return [diagnosis(problem, { agent: agent.id, server: name, path }, offer)];
}
