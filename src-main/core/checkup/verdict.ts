// What a handshake showed, in words and without secrets.
import { showInvisible } from '../formats/invisible.ts';
import type { Problem } from '../problem.ts';
import type { Greeting } from './conversation.ts';
import { type Circumstances, whyFailed } from './failures.ts';
import type { Attempt } from './handshake.ts';
import { causeIn, cleanOutput, endOf, MASKED_CHARACTERS, plainOutput } from './output.ts';
import { type OfferedTool, readTools } from './tool-list.ts';

export interface Verdict {
  /** `untested`: the agent would not start it, only the agent can, or the test was cancelled. */
  state: 'working' | 'needs-sign-in' | 'failed' | 'untested';
  /** With `needs-sign-in`: each agent signs in through the browser, or the entry lacks a key that works. */
  signIn?: 'oauth' | 'key';
  /** Of a server that works. Absent when its entry has no key. */
  key?: 'accepted' | 'untried';
  /** What the test proved of a server that works, as a sentence or two. */
  proof?: string;
  /** As the server names itself. */
  title?: string;
  version?: string;
  protocol?: string;
  tools?: string[];
  startMs?: number;
  problem?: Problem;
  warnings: Problem[];
  /** The server's own words that best explain a failure, masked. */
  cause?: string;
  /** The masked end of what it printed. Of a server that works, only a stray line on stdout. */
  output?: string;
}

/** A verdict with what the agents' own rules are applied to. */
export interface Start extends Verdict, Pick<Attempt, 'discovery'>, Partial<Pick<Greeting, 'flaw' | 'adaptsTools'>> {
  offered?: OfferedTool[];
}

export function verdictIn({ offered, discovery, flaw, adaptsTools, ...verdict }: Start): Verdict {
  return verdict;
}

export function verdictOf(state: Verdict['state'], problem: Problem | undefined): Verdict {
  return { state, problem, warnings: [] };
}

export const CANCELLED = verdictOf('untested', {
  code: 'cancelled',
  message: 'The test was cancelled.',
  hint: 'Test it again when you are ready.',
});

const NOISE: Problem = {
  code: 'stdout-noise',
  message: 'The server prints text on standard output that is not a message. Some agents disconnect when they see it.',
  hint: 'Ask its publisher to send such text to standard error.',
};

const KEY_REFUSED: Problem = {
  code: 'key-refused',
  message: 'The server starts, but did not accept the entry’s key.',
  hint: 'Check the key, or get a new one.',
};

const NO_KEY_CHECK: Problem = {
  code: 'key-not-tried',
  message: 'The key could not be tried, since the server lacks the tool that its setup names for that.',
  hint: 'Tell the server’s publisher.',
};

/** Kept apart from the verdicts, which may be shown or saved anywhere. */
const plainCauses = new WeakMap<Problem, string>();

/** The server's own words for a failure, with nothing hidden. */
export function plainCauseOf(problem: Problem | undefined): string | undefined {
  return problem && plainCauses.get(problem);
}

/** The same failure, better explained. The server's own words stay with it. */
export function withProblem<V extends Verdict>(verdict: V, problem: Problem): V {
  const [own, plainCause] = [{ ...problem }, plainCauseOf(verdict.problem)];
  if (plainCause) plainCauses.set(own, plainCause);
  return { ...verdict, problem: own };
}

const KEY_WORDS = { accepted: ' Your key was accepted.', untried: ' Your key has not been tried.' };

export function judge(attempt: Attempt, circumstances: Circumstances): Start {
  const { secrets, isCancelled } = circumstances;
  const short = (text: string | undefined): string | undefined =>
    text && cleanOutput(text.slice(0, MASKED_CHARACTERS), secrets).trim().slice(0, 300);
  const { greeting, observed, discovery } = attempt;
  const noise = observed?.noise === undefined ? [] : [NOISE];
  if (greeting) {
    const { name, version, protocol, startMs, keyCheck, flaw, adaptsTools } = greeting;
    const offered = readTools(greeting.tools, secrets);
    if (typeof keyCheck === 'object') {
      const problem = { ...KEY_REFUSED };
      if (keyCheck.refusal) plainCauses.set(problem, showInvisible(keyCheck.refusal.slice(0, 300)));
      return {
        ...verdictOf('needs-sign-in', problem),
        signIn: 'key',
        cause: short(keyCheck.refusal),
        discovery,
        offered,
      };
    }
    const isAccepted = keyCheck === 'passed' || circumstances.isRefusedWithoutKey;
    const key = circumstances.hasKey ? (isAccepted ? 'accepted' : 'untried') : undefined;
    return {
      state: 'working',
      key,
      proof: `${observed ? 'It starts.' : 'It answers.'}${key ? KEY_WORDS[key] : ''}`,
      title: short(name),
      version: short(version),
      protocol,
      tools: offered.map(({ tool }) => tool.name),
      startMs,
      warnings: [...noise, ...(keyCheck === 'no-such-tool' ? [NO_KEY_CHECK] : [])],
      output: short(observed?.noise),
      discovery,
      offered,
      flaw,
      adaptsTools,
    };
  }
  const printed = cleanOutput(observed?.printed ?? '', secrets);
  const words = { cause: causeIn(printed), output: endOf(printed) };
  if (isCancelled) return { ...CANCELLED, ...words };
  const { problem, signIn, said } = whyFailed(attempt, circumstances);
  const shown = { ...problem, hint: cleanOutput(problem.hint, secrets) };
  const plainCause = said?.slice(0, 300) || causeIn(plainOutput(observed?.printed ?? ''));
  if (plainCause) plainCauses.set(shown, showInvisible(plainCause));
  return {
    state: signIn ? 'needs-sign-in' : 'failed',
    signIn,
    problem: shown,
    warnings: problem.code === NOISE.code || observed?.ended ? [] : noise,
    ...words,
    cause: short(said) || words.cause,
    discovery,
  };
}
