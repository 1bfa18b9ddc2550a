import {
  type AgentDefinition,
  type CredentialFile,
  LOGIN_METHODS,
  type LoginMethod,
  type StatusCommand,
} from '../catalog/definition.ts';
import type { CommandMatch } from '../host/find-command.ts';
import { errorCode, type ReadHost, readText, variable } from '../host/host.ts';
import { findAll } from '../host/path-template.ts';
import type { Problem } from '../problem.ts';
import type { Login } from './detection.ts';
import { type Probe, probeProblem } from './probe.ts';

export interface LoginResult {
  auth?: Login;
  problems: Problem[];
}

const MAX_CREDENTIAL_BYTES = 8 << 20;
const CAUSES: Record<string, string> = { EFBIG: 'it is too large', EFTYPE: 'it is not a file' };

/** Allows only known methods, because a custom reader in plain JavaScript could return the secret itself. */
function knownMethod(method: LoginMethod): LoginMethod {
  return LOGIN_METHODS.includes(method) ? method : 'other';
}

/** Some variables are switches, such as CLAUDE_CODE_USE_BEDROCK. */
function isOn(value: string | undefined): boolean {
  return value !== undefined && !/^(0|false|no|off)$/i.test(value.trim());
}

async function readCredentials(
  host: ReadHost,
  { reader, incidental }: CredentialFile,
  path: string,
): Promise<LoginResult> {
  const auth: Login = { state: 'logged-in', source: 'credential-file', path };
  if (!reader) return { auth, problems: [] };
  try {
    const method = reader.read(JSON.parse((await readText(host, path, MAX_CREDENTIAL_BYTES)) ?? 'null'));
    return { auth: method ? { ...auth, method: knownMethod(method) } : undefined, problems: [] };
  } catch (error) {
    // The parser's message would quote the file.
    const cause =
      error instanceof SyntaxError ? 'it is not valid JSON' : (CAUSES[errorCode(error)] ?? errorCode(error));
    const problem: Problem = {
      code: 'credential-file-unreadable',
      message: `The stored login in ${path} could not be read (${cause}).`,
      hint: 'Sign in to the agent again if it does not work.',
      path,
    };
    return { problems: incidental ? [] : [problem] };
  }
}

/** Reads the login from files and variables, without running anything. These can never prove "logged out". */
export async function readStoredLogin(host: ReadHost, agent: AgentDefinition): Promise<LoginResult> {
  const name = agent.login?.variables?.find((candidate) => isOn(variable(host, candidate)));
  const fromVariable: Login | undefined = name ? { state: 'logged-in', source: 'env', variable: name } : undefined;
  const problems: Problem[] = [];
  if (fromVariable && agent.login?.variablesWin) return { auth: fromVariable, problems };

  for (const file of agent.login?.files ?? []) {
    for (const path of await findAll(host, [file.path], agent)) {
      const result = await readCredentials(host, file, path);
      problems.push(...result.problems);
      if (result.auth) return { auth: result.auth, problems };
    }
  }
  return { auth: fromVariable, problems };
}

export async function askLogin(probe: Probe, status: StatusCommand, match: CommandMatch): Promise<LoginResult> {
  const result = await probe(match, status);
  const answer = 'fault' in result ? undefined : status.read(result);
  if (answer === undefined) return { problems: [probeProblem('login', match.path, result)] };
  if (answer === 'logged-out') return { auth: { state: 'logged-out', source: 'command' }, problems: [] };
  return { auth: { state: 'logged-in', source: 'command', method: knownMethod(answer) }, problems: [] };
}
