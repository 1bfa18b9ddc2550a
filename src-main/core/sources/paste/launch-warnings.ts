// Commands that work in a terminal, but not when an agent starts them and speaks over standard input and output.
import type { Problem } from '../../problem.ts';
import { isWebAddress } from './address.ts';
import { type Invocation, invocationOf } from './programs.ts';
import type { Texts } from './sketch.ts';

const WEB_TRANSPORT = /^(sse|https?|streamable[-_]?http|http[-_]?stream(able)?|streamable|websocket|ws)$/i;
const RUN_IT_YOURSELF = 'keep it running yourself and add its address (such as http://localhost:PORT/mcp) instead';

/** `--flag value`, `--flag=value` and `NAME=value` alike. A word by itself has an empty name. */
function settingsOf(words: readonly string[], env: Texts): [name: string, value: string][] {
  const inWords = words.map((word, index): [string, string] => {
    const [, name, value = ''] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
    if (name !== undefined) return [name, value];
    if (word.startsWith('-')) return [word, words[index + 1] ?? ''];
    return [/^--?[\w-]+$/.test(words[index - 1] ?? '') ? (words[index - 1] as string) : '', word];
  });
  return [...inWords, ...Object.entries(env)];
}

function listening({ subject, runnerArgs, ownArgs }: Invocation, env: Texts): Problem | undefined {
  // A bridge's transport is that of the server which it leads to.
  if (/remote|proxy|gateway|bridge/.test(subject) && ownArgs.some(isWebAddress)) return undefined;
  const settings = [
    ...settingsOf(runnerArgs, env).filter(([name]) => !name.startsWith('-')),
    ...settingsOf(ownArgs, {}),
  ];
  const choosesWeb = settings.some(
    ([name, value]) =>
      (/^(-t|)$|transport|(^-+|mcp_|server_)mode$/i.test(name) && WEB_TRANSPORT.test(value)) ||
      (name.startsWith('--') && WEB_TRANSPORT.test(name.slice(2)) && value !== 'false') ||
      (/(^|_)(http_streamable|streamable_http|sse)(_server|_local)?$/i.test(name) && value === 'true'),
  );
  if (choosesWeb) {
    const message = 'This command starts a server that listens on a port, so an agent that starts it gets no answer.';
    return {
      code: 'not-stdio',
      message,
      hint: `Take out the setting that chooses HTTP or SSE, or ${RUN_IT_YOURSELF}.`,
    };
  }
  // Beside a host, a port is that of something which the server connects to.
  const namesPeer = settings.some(([name, value]) => /host$/i.test(name) && value !== '0.0.0.0');
  const choosesStdio = settings.some(([name, value]) => value === 'stdio' || name === '--stdio');
  const hasPort = settings.some(([name]) => /^--((http|sse)-?)?port$|^--listen$/i.test(name));
  if (!hasPort || namesPeer || choosesStdio) return undefined;
  const message = 'With a port, this command may listen there instead of answering the agent that starts it.';
  return { code: 'not-stdio', message, hint: `If the test fails, take the port out, or ${RUN_IT_YOURSELF}.` };
}

function container({ program, runnerArgs }: Invocation): Problem | undefined {
  if (!/^(docker|podman|nerdctl)$/.test(program) || !/^(run|exec)$/.test(runnerArgs[0] ?? '')) return undefined;
  const has = (letter: string, long: string): boolean =>
    runnerArgs.some((word) => word.startsWith(long) || (/^-[itdP]+$/.test(word) && word.includes(letter)));
  const problem = (message: string, hint: string): Problem => ({ code: 'not-stdio', message, hint });
  if (has('d', '--detach') || (!has('i', '--interactive') && runnerArgs.some((word) => /^(-p|--publish)/.test(word))))
    return problem(
      'This container runs by itself and listens on a port, so an agent that starts it gets no answer.',
      `Use the instructions for stdio, or ${RUN_IT_YOURSELF}.`,
    );
  if (has('t', '--tty'))
    return problem(
      'This command wants a terminal (-t), and an agent gives it none.',
      'Write -i in place of -it or -t.',
    );
  if (has('i', '--interactive')) return undefined;
  return problem('Without -i, the container cannot hear the agent.', 'Add -i after “run”.');
}

function needsFolder({ program, hasRunner, subject, runnerArgs }: Invocation): Problem | undefined {
  const isRelative = /^(\.{1,2}[\\/]|[\w-][\w.\\/-]*\.(m?[jt]s|cjs|py|rb|php|jar|dll|go|sh)$)|^\.$/.test(subject);
  const runsProject = hasRunner && /^(uv|poetry|npm|pnpm|yarn|cargo|dotnet|bundle)$/.test(program);
  const fetches = runnerArgs.some((word) => /^(tool|dlx|exec|x|--with|--from)$/.test(word));
  const namesFolder = runnerArgs.some((word) => /^--(directory|project|prefix|manifest-path|cwd)/.test(word));
  const isFullPath = /^([\\/$<]|[A-Za-z]:)/.test(subject);
  if (namesFolder || program === 'docker' || !(isRelative || (runsProject && !fetches && !isFullPath)))
    return undefined;
  return {
    code: 'needs-folder',
    message: 'This command works only inside the server’s own folder, and an agent starts it elsewhere.',
    hint: 'Give the full path of the server’s file or folder.',
  };
}

export function launchWarnings(command: string, args: readonly string[], env: Texts): Problem[] {
  const invocation = invocationOf(command, args);
  const found = [listening(invocation, env) ?? container(invocation), needsFolder(invocation)];
  return found.filter((problem) => problem !== undefined);
}
