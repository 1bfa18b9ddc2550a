// What a handshake showed, in words and without secrets.
import { stripVTControlCharacters } from 'node:util';
import { showInvisible } from '../formats/invisible.ts';
import { maskText } from '../masking/mask-text.ts';
import type { Problem } from '../problem.ts';
import type { Attempt } from './handshake.ts';

export interface Verdict {
  /** `untested`: only the agent itself can start it, or the test was cancelled. */
  state: 'working' | 'needs-sign-in' | 'failed' | 'untested';
  /** As the server names itself. */
  title?: string;
  version?: string;
  protocol?: string;
  tools?: string[];
  startMs?: number;
  problem?: Problem;
  warnings: Problem[];
  /** The masked end of what it wrote to stderr, or its stray line on stdout. */
  output?: string;
}

const SHOWN_LINES = 12;
const SHOWN_TOOLS = 500;
/** Far more than is shown, so that a secret is still whole when it is looked for. */
const MASKED_CHARACTERS = 32 << 10;
const UNSUPPORTED_VERSION = -32022;

export function verdictOf(state: Verdict['state'], code: string, message: string, hint: string): Verdict {
  return { state, problem: { code, message, hint }, warnings: [] };
}

const NOISE: Problem = {
  code: 'stdout-noise',
  message: 'The server prints text on standard output that is not a message. Some agents disconnect when they see it.',
  hint: 'Ask its publisher to send such text to standard error.',
};

const MODERN_ONLY: Problem = {
  code: 'era-mismatch',
  message: 'The server speaks only the newest version of MCP, so agents that do not yet speak it will fail to connect.',
  hint: 'Update the agent, or use a version of the server that also speaks the older one.',
};

function whyExited(exitCode: number | null, stderr: string): Verdict {
  const how = exitCode === null ? 'crashed' : `stopped with exit code ${exitCode}`;
  const cache = /MODULE_NOT_FOUND|ENOTEMPTY/.test(stderr) && /(?<![^\s'"])[^\s'"]*[\\/]_npx[\\/]\w+/.exec(stderr)?.[0];
  if (cache) {
    const hint = `Delete the folder ${cache.replace(/^file:\/\/(\/(?=[A-Z]:))?/, '')} and try again. If that does not help, the release is broken: pin an earlier version.`;
    return verdictOf(
      'failed',
      'package-cache-broken',
      `The server ${how}, because part of its download is missing.`,
      hint,
    );
  }
  if (/npm (error|ERR!) (code )?(E404|ETARGET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONN|network)/.test(stderr)) {
    return verdictOf(
      'failed',
      'download-failed',
      'The server’s package could not be downloaded.',
      'Check its name and version, and the connection to the internet.',
    );
  }
  const hint =
    'The fault is in the server or in the values it was given, not in the agent. Its last words may say which.';
  return verdictOf('failed', 'server-exited', `The server ${how} before it answered.`, hint);
}

function whyFailed({ error, observed, status, networkError }: Attempt, timedOutAfterMs: number | undefined): Verdict {
  const failed = (code: string, message: string, hint: string): Verdict => verdictOf('failed', code, message, hint);
  const ended = observed?.ended;
  if (ended && 'startError' in ended) {
    return failed(
      'command-not-executable',
      `The system could not start the command (${ended.startError}).`,
      'Reinstall it, and check the folder that it starts in.',
    );
  }
  if (ended) return whyExited(ended.exitCode, observed.stderr);
  if (observed?.flooded)
    return failed(
      NOISE.code,
      'The server floods standard output with text.',
      'Check that the command starts an MCP server.',
    );
  if (status === 401 || status === 403) {
    const hint = 'Sign in when the agent asks. If you gave a key, check that it is right.';
    return verdictOf(
      'needs-sign-in',
      'needs-sign-in',
      `The server is there, and asks for a sign-in (HTTP ${status}).`,
      hint,
    );
  }
  if (timedOutAfterMs !== undefined) {
    const hint = observed?.noise
      ? 'It printed text instead. Check that the command starts an MCP server over stdio.'
      : 'A first download can be slow: try again. Otherwise check the command.';
    return failed(
      'server-timed-out',
      `The server did not answer within ${Math.round(timedOutAfterMs / 1000)} seconds.`,
      hint,
    );
  }
  if (networkError)
    return failed(
      'server-unreachable',
      `No connection could be made to the server (${networkError}).`,
      'Check the address, and that the server is running.',
    );
  const isVersion =
    (error as { code?: unknown })?.code === UNSUPPORTED_VERSION || /protocol version/i.test(String(error));
  if (isVersion)
    return failed(
      'era-mismatch',
      'The server speaks no version of MCP that Patchbay knows.',
      'Use another version of the server.',
    );
  if (status)
    return failed(
      'not-an-mcp-server',
      `The address answers with HTTP ${status}.`,
      'Check the address, and whether it is for HTTP or for SSE.',
    );
  return failed(
    'not-an-mcp-server',
    'The server’s answer is not valid MCP.',
    'Check that this really is an MCP server.',
  );
}

export function judge(attempt: Attempt, secrets: readonly string[], timedOutAfterMs?: number): Verdict {
  const clean = (text: string): string =>
    showInvisible(maskText(stripVTControlCharacters(text).replace(/\r\n?/g, '\n'), secrets));
  const short = (text: string | undefined): string | undefined =>
    text && clean(text.slice(0, MASKED_CHARACTERS)).slice(0, 300);
  const { greeting, observed } = attempt;
  const noise = observed?.noise === undefined ? [] : [NOISE];
  if (greeting) {
    const { name, version, protocol, tools, startMs } = greeting;
    return {
      state: 'working',
      title: short(name),
      version: short(version),
      protocol,
      tools: tools.slice(0, SHOWN_TOOLS).map((tool) => short(tool) ?? ''),
      startMs,
      warnings: [...noise, ...(protocol && protocol >= '2026' ? [MODERN_ONLY] : [])],
      output: short(observed?.noise),
    };
  }
  const { problem, state } = whyFailed(attempt, timedOutAfterMs);
  const lines = clean(observed?.stderr ?? '')
    .trimEnd()
    .split('\n')
    .slice(-SHOWN_LINES);
  const output = lines.map((line) => line.slice(0, 300)).join('\n') || short(observed?.noise);
  return {
    state,
    problem: problem && { ...problem, hint: clean(problem.hint) },
    warnings: problem?.code === NOISE.code ? [] : noise,
    output,
  };
}
