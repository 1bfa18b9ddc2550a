// A script that is named by a relative path is found only from the right folder.
import { parseCommand } from '../servers/parse-command.ts';

const SCRIPT = /^[^-=:]+\.([cm]?[jt]s|py|rb|php|jar|sh)$/;
/** A full path in any system's spelling, or one that starts with the home folder or a variable. */
const ANCHORED = /^([A-Za-z]:|[\\/~$%{])/;
/** These take the name of a package or an image, which may end in `.js` too. */
const FETCHES = /^(npx|pnpx|bunx|uvx|npm|pnpm|yarn|pipx|docker|podman|nerdctl)$/;
const SETS_FOLDER = /^(-C|--(directory|cwd|prefix|dir))(=|$)/;

function scriptIn(command: string, args: readonly string[]): string | undefined {
  const { program, hasRunner, subject, runnerArgs, ownArgs } = parseCommand(command, args);
  if (!hasRunner) return /^(ba|z|da)?sh$/.test(program) ? args[0] : undefined;
  if (runnerArgs.some((word) => SETS_FOLDER.test(word)) || runnerArgs.at(-1) === '-m') return undefined;
  const runsScript = /^(tsx|ts-node|node|python[\d.]*|fastmcp|mcp)(@.*)?$/.test(subject);
  if (runsScript && !/^(docker|podman|nerdctl)$/.test(program)) return ownArgs.find((word) => word !== 'run');
  return FETCHES.test(program) ? undefined : subject;
}

/** The command itself or the script that it runs, when that is a relative path. */
export function relativeScriptOf(command: string, args: readonly string[]): string | undefined {
  if (/^\S*[\\/]/.test(command) && !ANCHORED.test(command.replace(/^"/, ''))) return command;
  const script = scriptIn(command, args);
  return script !== undefined && SCRIPT.test(script) && !ANCHORED.test(script) ? script : undefined;
}
