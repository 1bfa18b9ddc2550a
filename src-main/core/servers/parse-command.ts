// Splits a command line into its runner, what the runner starts, and the arguments of each.

/** Runners: programs that fetch or start another one, with their subcommand where they need it. */
const RUNNER =
  /^(npx|pnpx|bunx|cpx|uvx|dnx|jbang|node|python[\d.]*|py|ruby|php|java|tsx|(npm|pnpm|yarn|bun) (exec|dlx|x|run|start)|bun|deno( run)?|uv( tool)? run|pipx run|(poetry|pdm|pixi|cargo|go|swift|mix|dotnet|nix|fastmcp|mcp) run|bundle exec( ruby)?|(docker|podman|nerdctl)( compose| mcp gateway)? (run|exec))( |$)/;

/** Runner flags that take a value, so that the value is not mistaken for the package. */
const VALUED_FLAG =
  /^(-[evpuwlf]|--(env|env-file|volume|mount|name|network|net|publish|user|workdir|label|platform|pull|entrypoint|add-host|memory|cpus|cap-add|security-opt|from|with|directory|project|python|package|registry|index|index-url|default-index|extra|source|node-options|restart|hostname|dns|tmpfs|device|gpus|cap-drop|shm-size|log-driver|configuration|bin|manifest-path))$/;

const RUNNER_SWITCH =
  /^(-[yq]+|--(yes|quiet|silent|no|no-[\w-]+|prefer-[\w-]+|offline|refresh|isolated|native-tls|prerelease|prefix))$/;

/** Whether `word` is a runner's flag, or the value of the flag `previous`. */
export function isRunnerArgument(word: string, previous: string): boolean {
  const flag = word.split('=', 1)[0] as string;
  return VALUED_FLAG.test(flag) || RUNNER_SWITCH.test(flag) || VALUED_FLAG.test(previous);
}

export interface ParsedCommand {
  /** The program's name, without its folder and extension. */
  program: string;
  /** The command starts with `npx`, `docker run` or the like. */
  hasRunner: boolean;
  /** The package, image or script, or else the program itself. */
  subject: string;
  /** The arguments before the subject, and those after it. */
  runnerArgs: readonly string[];
  ownArgs: readonly string[];
}

/** A command without its folder and its Windows extension. */
export function programName(command: string): string {
  return command.replace(/^.*[\\/]|\.(exe|cmd|bat)$/gi, '');
}

export function parseCommand(command: string, args: readonly string[]): ParsedCommand {
  const program = programName(command);
  const isPlain = (word: string, index: number): boolean =>
    !word.startsWith('-') && !VALUED_FLAG.test(args[index - 1] ?? '');
  const plain = args.flatMap((word, index) => (isPlain(word, index) ? [index] : []));
  const opening = [program, ...plain.slice(0, 3).map((index) => args[index])].join(' ');
  const runner = RUNNER.exec(opening)?.[1];
  if (runner === undefined) return { program, hasRunner: false, subject: command, runnerArgs: [], ownArgs: args };
  const project = program === 'dotnet' && args.includes('--project') ? args.indexOf('--project') + 1 : undefined;
  const at = project ?? plain[runner.split(' ').length - 1] ?? args.length;
  return {
    program,
    hasRunner: true,
    subject: args[at] ?? '',
    runnerArgs: args.slice(0, at),
    ownArgs: args.slice(at + 1),
  };
}

export function withoutVersion(subject: string): string {
  const cut = subject.slice(1).search(/(@|==|:)[^\\/]{0,100}$/);
  return cut === -1 ? subject : subject.slice(0, cut + 1);
}

/** Python package names ignore case, and treat runs of `-`, `_` and `.` alike (PEP 503). */
export function normalizePythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}
