// Values that would reach the server as a placeholder, or as a variable's name.
import type { ReadHost } from '../host/host.ts';
import type { Entry } from '../inventory/entry.ts';
import { placeholdersOf } from '../inventory/placeholders.ts';
import { isInOwnSyntax } from '../inventory/portable.ts';
import { keysOf } from '../masking/keys.ts';
import { isSecretName, maskVariableName } from '../masking/mask-text.ts';
import { hasRealKey, wouldReachGit } from '../planning/key-in-git.ts';
import { intendedServer } from '../planning/repair-entry.ts';
import type { Problem } from '../problem.ts';
import { dialectOf } from '../servers/read-entry.ts';
import { type Server, valuesOf } from '../servers/server.ts';
import { piecesOf } from '../servers/values.ts';
import { placesOf } from '../sources/placeholders/find.ts';
import type { ServerText } from '../sources/placeholders/placeholder.ts';
import { aboutEntry, type Diagnosis, diagnosis, type Finding } from './finding.ts';

const LOOKS_LIKE_VARIABLE = /\$\{(env:)?[A-Z_][A-Z\d_]*\}|^\$[A-Z_][A-Z\d_]{2,}$|\{env:\w+\}/;

const FIELDS = { command: 'command', argument: 'args', variable: 'env', address: 'url', header: 'headers' } as const;

export function unsetVariable(name: string): Problem {
  return {
    code: 'variable-unset',
    message: `The entry uses the variable ${maskVariableName(name)}, which is not set.`,
    hint: 'Set it in your shell’s start-up file and restart the agent, or put the value in the entry.',
  };
}

/** A shell fills in its own script, and a bridge such as mcp-remote fills in arguments from its own variables. */
function isFilledInLater(server: Server, { kind, text }: ServerText): boolean {
  if (server.transport !== 'stdio' || kind !== 'argument') return false;
  const names = [...text.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name);
  const isOwn = names.length > 0 && names.every((name) => Object.hasOwn(server.env, name));
  return isOwn || /(^|[\\/])(ba|z|da)?sh$/.test(server.command);
}

/** A value that only names what belongs there, such as `password`, may be real, and so is no error. */
function placeholderFinding({ label, text }: ServerText, looksMarked: boolean, about: Partial<Finding>): Diagnosis {
  // One that meets the rules for a password, as `YourStrong!Passw0rd` does, is often kept for a local database.
  const isStrongPassword = /\d/.test(text) && /\w[!#@]\w/.test(text) && !/[<{[]/.test(text);
  const mayBeMarkup = /^<\/?[a-z]+>$/.test(text) && !isSecretName(text) && !isSecretName(label);
  const isMarked = looksMarked && !isStrongPassword && !mayBeMarkup;
  const message = `There ${isMarked ? 'is still' : 'may still be'} a placeholder in ${label}.`;
  const problem: Problem = { code: 'placeholder-unfilled', message, hint: 'Put your own value there.' };
  return diagnosis(problem, isMarked ? about : { ...about, severity: 'warning' });
}

export function valueFindings(host: ReadHost, { file }: Entry, server: Server, about: Partial<Finding>): Diagnosis[] {
  // What the agent itself fills in, such as VS Code's ${input:…}, is not a placeholder.
  const isLiteral = ({ kind, text }: ServerText): boolean =>
    /user_config/.test(text) ||
    (piecesOf(dialectOf(file.location).variables, FIELDS[kind], text) ?? []).every((piece) => piece.kind === 'text');
  const values = valuesOf(server);
  const unexpanded = placesOf(server).filter(
    (place, index) =>
      typeof values[index] === 'string' &&
      isLiteral(place) &&
      LOOKS_LIKE_VARIABLE.test(place.text) &&
      !isFilledInLater(server, place),
  );
  const placeholders = placeholdersOf(host, server).filter(({ place }) => isLiteral(place));
  const problems = unexpanded.map(
    ({ label }): Problem => ({
      code: 'variable-not-expanded',
      message: `${file.location.agent.name} does not fill in the reference to a variable in ${label}, so the server gets it as text.`,
      hint: 'Unless the server fills it in itself, put the value there, or set the server up again.',
    }),
  );
  return [
    ...placeholders.map(({ place, isMarked }) => placeholderFinding(place, isMarked, about)),
    ...problems.map((problem) => diagnosis(problem, about)),
  ];
}

/** A key that is in git, or will be with the next commit. */
export async function keyFindings(host: ReadHost, entry: Entry): Promise<Diagnosis[]> {
  const { file, raw } = entry;
  const server = entry.server ?? intendedServer(raw.name, raw.value);
  const keys = server ? keysOf(server).filter((key) => !isInOwnSyntax(entry, 'env', key)) : [];
  if (keys.length === 0 || !(await wouldReachGit(host, file)) || !(await hasRealKey(host, keys))) return [];
  const problem: Problem = {
    code: 'key-in-git',
    message: 'The entry has a key in plain text, in a file that git would commit.',
    hint: 'Refer to an environment variable instead. If the file has been committed already, get a new key too.',
  };
  return [diagnosis(problem, aboutEntry(entry))];
}
