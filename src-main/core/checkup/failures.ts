// From what was seen of a handshake that failed, to whose fault it is.
import { scalarText, valueAt } from '../formats/data.ts';
import { jsonIn } from '../formats/json-in-text.ts';
import { CERTIFICATE, proxyLoginFailure } from '../host/fetch-on.ts';
import { type Failure, fail } from '../problem.ts';
import { UNSUPPORTED_VERSION } from './discovery-outcome.ts';
import type { Attempt } from './handshake.ts';
import { asksForSignIn } from './output.ts';

export interface Circumstances {
  secrets: readonly string[];
  /** Set when the time ran out. */
  timedOutAfterMs?: number;
  isCancelled?: boolean;
  /** The entry sends a key of its own. */
  hasKey?: boolean;
  /** A remote server that took the key has refused a request without it. */
  isRefusedWithoutKey?: boolean;
  /** The server says where to sign in. */
  hasOAuth?: boolean;
}

export interface Failed extends Failure {
  /** Set when the server is there, and only wants a sign-in or a key. */
  signIn?: 'oauth' | 'key';
  /** The server's own answer, not yet masked. */
  said?: string;
}

const METHOD_NOT_FOUND = -32601;

export const NO_KNOWN_VERSION = fail(
  'era-mismatch',
  'The server speaks no version of MCP that this app knows.',
  'Use another version of the server.',
);

/** The command is there, but the engine behind it does not answer. */
function whyNoEngine(printed: string): Failed | undefined {
  if (/permission denied while trying to connect to the docker/i.test(printed)) {
    const hint = 'Have your account added to the group “docker”, then sign out and in again.';
    return fail('runtime-not-running', 'Docker is installed, but your account may not use it.', hint);
  }
  if (/Cannot connect to Podman/.test(printed))
    return fail('runtime-not-running', 'Podman is installed, but is not running.', 'Start it, then try again.');
  const noDaemon =
    /(Cannot|failed to) connect to the docker|docker daemon is not running|error during connect:.*docker/i;
  if (!noDaemon.test(printed)) return undefined;
  const hint =
    'Start Docker Desktop, or the Docker service, then try again. It must run whenever an agent uses this server.';
  return fail('runtime-not-running', 'Docker is installed, but is not running.', hint);
}

function whyExited(exitCode: number | null, printed: string): Failed {
  const how = exitCode === null ? 'crashed' : `stopped with exit code ${exitCode}`;
  const cache =
    /MODULE_NOT_FOUND|ENOTEMPTY/.test(printed) && /(?<![^\s'"])[^\s'"]*[\\/]_npx[\\/]\w+/.exec(printed)?.[0];
  if (cache) {
    const hint = `Delete the folder ${cache.replace(/^file:\/\/(\/(?=[A-Z]:))?/, '')} and try again. If that does not help, the release is broken: pin an earlier version.`;
    return fail('package-cache-broken', `The server ${how}, because part of its download is missing.`, hint);
  }
  const npmCode =
    /npm (?:error|ERR!) (?:code )?(E404|ETARGET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONN|network|\w*CERT\w*|UNABLE_TO_VERIFY)/;
  const [, code] = npmCode.exec(printed) ?? [];
  if (code) {
    const hint = CERTIFICATE.test(code)
      ? 'npm does not trust this network’s certificate. Add NODE_EXTRA_CA_CERTS, with the path of your company’s, to the entry.'
      : 'Check its name and version, and the connection to the internet.';
    return fail('download-failed', 'The server’s package could not be downloaded.', hint);
  }
  const hint = 'The fault is in the server or in the values it was given, not in the agent.';
  return fail('server-exited', `The server ${how} before it answered.`, hint);
}

function whyNoConnection(code: string): Failed {
  if (CERTIFICATE.test(code)) {
    const isOwnFault = /EXPIRED|DATE|ALTNAME|COMMON_NAME/.test(code);
    const hint = isOwnFault
      ? 'It is out of date, or for another address. Check the address and this computer’s clock, or tell the server’s owner.'
      : 'If it is your company’s own, install it on this computer. Programs on Node.js need its path in NODE_EXTRA_CA_CERTS.';
    return fail('certificate-untrusted', `The server is there, but its certificate is not trusted (${code}).`, hint);
  }
  if (/PROXY|TUNNEL/.test(code))
    return fail(
      'server-unreachable',
      `The proxy did not let the connection through (${code}).`,
      'Check this computer’s proxy settings.',
    );
  const message = `No connection could be made to the server (${code}).`;
  return fail('server-unreachable', message, 'Check the address, and that the server is running.');
}

/** A page of HTML says nothing in one line. */
function wordsIn(body = ''): string | undefined {
  const data = jsonIn(body);
  const fields = [['error', 'message'], ['error_description'], ['message'], ['detail'], ['error']];
  const stated = fields.map((path) => scalarText(valueAt(data, path))).find(Boolean);
  return stated ?? (/^\s*[<{]/.test(body) ? undefined : body);
}

function whyRefused(status: number, body: string | undefined, { hasKey, hasOAuth }: Circumstances): Failed | undefined {
  const said = wordsIn(body);
  if (status >= 500 || status === 429 || status === 402) {
    const message = `The server is there, but cannot serve now (HTTP ${status}).`;
    const hint = 'Nothing is wrong on this computer. Try later, or ask the server’s owner.';
    return { ...fail('server-error', message, hint), said };
  }
  if (status !== 401 && status !== 403) return undefined;
  const asks = (signIn: Failed['signIn'], what: string, hint: string): Failed => ({
    ...fail('needs-sign-in', `The server is there, ${what} (HTTP ${status}).`, hint),
    signIn,
    said,
  });
  if (hasKey) return asks('key', 'but did not accept the entry’s key', 'Check the key, or get a new one.');
  if (hasOAuth) return asks('oauth', 'and asks for a sign-in', 'Each agent signs in for itself, through your browser.');
  const hint = 'It offers no sign-in through the browser. Its instructions say which header the key goes in.';
  return asks('key', 'and asks for a key that the entry does not have', hint);
}

function whySilent({ observed }: Attempt, afterMs: number): Failed {
  if (asksForSignIn(observed?.printed ?? '')) {
    const hint = 'Start it in the agent, and finish the sign-in in your browser.';
    return { ...fail('needs-sign-in', 'The server waits for you to sign in.', hint), signIn: 'oauth' };
  }
  const hint = observed?.noise
    ? 'It printed text instead. Check that the command starts an MCP server over stdio.'
    : 'A first download can be slow: try again. Otherwise check the command.';
  return fail('server-timed-out', `The server did not answer within ${Math.round(afterMs / 1000)} seconds.`, hint);
}

export function whyFailed(attempt: Attempt, circumstances: Circumstances): Failed {
  const { timedOutAfterMs } = circumstances;
  const { error, refusal, observed, status, body, networkError } = attempt;
  const ended = observed?.ended;
  if (ended && 'startError' in ended) {
    const message = `The system could not start the command (${ended.startError}).`;
    return fail('command-not-executable', message, 'Reinstall it, and check the folder that it starts in.');
  }
  const complaint = refusal?.message ?? (ended ? '' : String(error));
  if (refusal?.code === UNSUPPORTED_VERSION || /protocol version/i.test(complaint)) return NO_KNOWN_VERSION;
  const refused = status === undefined ? undefined : whyRefused(status, body, circumstances);
  if (refused) return refused;
  const byProxy = proxyLoginFailure('server-unreachable', networkError ?? status);
  if (byProxy) return byProxy;
  if (attempt.wasCalled) {
    const message = `The server lists its tools, but ${ended ? 'stopped at' : 'gave no answer to'} the call that tries the key.`;
    return fail('server-error', message, 'Check the key and the connection, or ask its publisher.');
  }
  if (refusal && refusal.code !== METHOD_NOT_FOUND) {
    const hint = 'The agent and the command are in order. Check the values that it was given, or ask its publisher.';
    return {
      ...fail('server-error', 'The server answers, but with an error of its own.', hint),
      said: refusal.message,
    };
  }
  if (ended) return whyNoEngine(observed.printed) ?? whyExited(ended.exitCode, observed.printed);
  if (observed?.flooded)
    return fail(
      'stdout-noise',
      'The server floods standard output with text.',
      'Check that the command starts an MCP server.',
    );
  if (timedOutAfterMs !== undefined) return whySilent(attempt, timedOutAfterMs);
  if (networkError) return whyNoConnection(networkError);
  if (status) {
    const hint = 'Check the address, and whether it is for HTTP or for SSE.';
    return { ...fail('not-an-mcp-server', `The address answers with HTTP ${status}.`, hint), said: wordsIn(body) };
  }
  return fail('not-an-mcp-server', 'The server’s answer is not valid MCP.', 'Check that this really is an MCP server.');
}
