// Tells a command that starts a server from the other commands that instructions ask people to run.
import { listAgents } from '../../catalog/catalog.ts';
import { type Failure, fail } from '../../problem.ts';
import { WHAT_TO_PASTE } from '../../servers/any-form/parsed-server.ts';
import { type ParsedCommand, parseCommand, withoutVersion } from '../../servers/parse-command.ts';

/** Everyday tools, which start no server unless they are used as a runner. */
const TOOL =
  /^(npm|pnpm|yarn|pip[\d.]*|pipx|uv|poetry|conda|brew|apt|apt-get|dnf|yum|pacman|snap|winget|choco|scoop|gem|bundle|composer|cargo|go|dotnet|mvn|gradlew?|make|cmake|docker|docker-compose|podman|helm|kubectl|git|curl|wget|irm|iwr|iex|sudo|cd|ls|mkdir|cp|mv|rm|ln|cat|echo|tail|grep|chmod|touch|tar|unzip|source|open|which|where|nano|vim?|export|set|setx|unset|pytest|nvm|xattr|systemctl|launchctl)$/;

const STARTS_SERVER = /mcp|serve|stdio|^(start|run|sse|http|streamable.*|local)$/i;
const ONE_OFF_VERB =
  /^(config|call|generate(-\w+)?|list-tools|install|uninstall|setup|init|add|remove|update|upgrade|configure|login|logout|auth|doctor|build|test|lint|list|tools|(\w+-)?search|help|version|plugins?|extensions?|marketplace|skills?)$/;
const INSTALLER =
  /(^|[/-])(inspector|installer|mcpb|dxt|mcp-get|mcpm|install-mcp|add-mcp|hooks?|setup|install|login|generate(-\w+)?)$|^create-|^@smithery\/cli$/;

let agentCommands: Set<string> | undefined;

function isAgent(program: string): boolean {
  agentCommands ??= new Set(listAgents().flatMap(({ commands = [] }) => commands.map(({ name }) => name)));
  return agentCommands.has(program);
}

/** With no package named, these start the project in the current folder. */
function runsOwnProject(program: string): boolean {
  return /^(npm|pnpm|yarn|cargo|swift|mix|dotnet)$/.test(program);
}

function noServer(what: string, hint = WHAT_TO_PASTE): Failure {
  return fail('not-a-server', `This ${what}, and is not a server that an agent can start.`, hint);
}

/** A sentence or a title has none of a command's flags, and is mostly plain words. */
export function isProse(words: readonly string[]): boolean {
  const [first = '', ...rest] = words;
  if (/^[!*|#>[(]|\]\(/.test(first)) return true;
  if (/[\\/]|\.(exe|cmd|bat)$|^[<{$]/.test(first)) return /,$|^https?:|^\{.*[":;]/.test(first);
  if (!/^\w[\w.+@-]*$/.test(first) || /^\d+\.?$/.test(first)) return true;
  if (parseCommand(first, []).hasRunner || TOOL.test(first) || rest.some((word) => /^--?[A-Za-z]/.test(word)))
    return /^[A-Z][a-z]+$/.test(first);
  const plain = rest.filter(
    (word) => /^[("“]?[\p{L}’]+[)"”]?[.,:!?]?$/u.test(word) && !STARTS_SERVER.test(word),
  ).length;
  const endsSentence = /[\p{L})#][.:!?。]$/u.test(words.at(-1) ?? '');
  const isCapitalized = rest.length > 0 ? /^[A-Z]/.test(first) : /^[A-Z][a-z]+$/.test(first);
  return isCapitalized || endsSentence || plain > 2 || rest.some((word) => /^([-–—:|=]|\p{Lo}+)$/u.test(word));
}

/** Why the command is certainly not a server. Undefined if it may be one. */
export function whyNoServer({ program, hasRunner, subject, runnerArgs, ownArgs }: ParsedCommand): Failure | undefined {
  if (/^\/[a-z][\w:-]*$/.test(subject) && !hasRunner)
    return noServer('is a slash command, to be typed inside an agent');
  if (!hasRunner && /([\\/]|\.(jsonc?|toml|ya?ml|md|env|log|txt|conf|ini|mcpb|dxt))$/.test(subject))
    return noServer('is the name of a file or a folder');
  if (!hasRunner && TOOL.test(program)) return noServer(`runs ${program} to prepare something`);
  if (
    hasRunner &&
    ((subject === '' && !runsOwnProject(program)) || /^(pip|venv|pytest|build|test|lint|ruff|mypy)(:|$)/.test(subject))
  )
    return noServer(`runs ${program} for some other purpose`);
  if (
    /^(npm|pnpm|yarn)$/.test(program) &&
    runnerArgs.includes('run') &&
    !STARTS_SERVER.test(subject.replace(/^(dev|start)\b.*/, 'start'))
  )
    return noServer('runs a script for the server’s developers');
  if (/^(python[\d.]*|node|ruby)$/.test(program) && /^-[ce]$/.test(runnerArgs[0] ?? ''))
    return noServer('runs a line of code');
  const [first = '', second = ''] = ownArgs;
  // Some agents can serve their own tools.
  if (!hasRunner && isAgent(program) && !/^mcp(-server | serve$)/.test(`${first} ${second}`))
    return noServer(/^(plugin|extension)/.test(first) ? 'installs a plugin in one agent' : 'runs an agent');
  if ([...runnerArgs, ...ownArgs].some((word) => /^--(help|version)$/.test(word)) && program !== 'dnx')
    return noServer('only prints help or a version');
  const verb = first === 'mcp' ? second : first.replace(/^--((un)?install|setup)(=.*)?$/, '$1');
  const isInstaller = INSTALLER.test(withoutVersion(subject)) && verb !== 'run';
  const isOneOff = ONE_OFF_VERB.test(verb) || /:install$/.test(second);
  if (!isInstaller && !isOneOff) return undefined;
  const hint = 'Look in the instructions for a manual setup with a “command” or a “url”, and paste that.';
  return noServer('runs an installer or another tool once', hint);
}

const ONE_OFF_FLAG =
  /^--(log(in|out)|export|import|init|setup|status|clear|reset|check|test|doctor|generate|migrate|list|print|dump|show)\b/;

/** Why a standalone command may not be a server, even though `whyNoServer` accepts it. */
export function doubtAbout({ program, subject, runnerArgs, ownArgs }: ParsedCommand): string | undefined {
  const isAction = (word: string, index: number): boolean =>
    ONE_OFF_FLAG.test(word) ||
    (/^[a-z][a-z\d:_-]*$/.test(word) &&
      !STARTS_SERVER.test(word) &&
      ownArgs.slice(0, index).every((earlier) => !earlier.startsWith('-')));
  if (ownArgs.some(isAction)) return 'An argument of this command may make it do one job and end, instead of serving.';
  if (/(^|[/-])(chat|client)$/.test(withoutVersion(subject)))
    return 'By its name, this talks to servers and is not one.';
  const words = [program, subject, ...runnerArgs, ...ownArgs.filter((word) => !word.startsWith('@'))];
  const saysMcp = /mcp|modelcontextprotocol|stdio/i.test(words.join(' '));
  return saysMcp ? undefined : 'Nothing in this command says that it is an MCP server.';
}
