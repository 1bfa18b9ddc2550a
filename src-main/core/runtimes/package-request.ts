// Parses an `npx` or `uvx` command line. A command that is not fully understood is left to npx or uvx.
import validVersion from 'semver/functions/valid.js';
import type { StdioServer, Value } from '../servers/server.ts';

export interface PackageRequest {
  runner: 'npx' | 'uvx';
  /** The command line up to the server's own arguments. */
  command: string[];
  /** The package that contains the server. */
  name: string;
  /** The package as passed to the installer, with its version, range or tag. */
  spec: string;
  /** Set when the command names one version. */
  version?: string;
  /** Other packages to install with it. */
  extras: string[];
  /** The program to start. If absent, npm's rule for the default `bin` applies. */
  program?: string;
  /** The runner's flags to pass on to the installer. */
  options: string[];
  python?: string;
}

interface Flags {
  /** Flags that name the package. The first plain word is then the program. */
  package: RegExp;
  valued: RegExp;
  passed: RegExp;
  /** Flags that do not affect what is installed. */
  ignored: RegExp;
}

const FLAGS: Record<PackageRequest['runner'], Flags> = {
  npx: {
    package: /^(-p|--package)$/,
    valued: /^--(@[\w.-]+:)?registry$/,
    passed: /^--(ignore-scripts|legacy-peer-deps)$/,
    ignored: /^(-[yqs]+|--(yes|quiet|silent|prefer-online|prefer-offline|no-update-notifier))$/,
  },
  uvx: {
    package: /^--from$/,
    valued: /^(-[piw]|--(python|with|index|default-index|index-url|extra-index-url|index-strategy|prerelease))$/,
    passed: /^--(native-tls|system-certs)$/,
    ignored: /^(-q+|--(quiet|refresh|isolated|no-cache|no-progress|upgrade))$/,
  },
};

/** Matches only registry packages, not paths, URLs or git repositories. */
const NPM_SPEC = /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@([\w .^~<>=|*+-]+))?$/;
const PYTHON_SPEC = /^([A-Za-z0-9][\w.-]*)(\[[\w, -]+\])?(?:@([\w.!+]+)|([=<>~!]=?[\w.*,=<>~!+ ]+))?$/;
const ARCHIVE = /\.(tgz|tar|gz|zip|whl|py|[cm]?js)$/;

type NamedPackage = Pick<PackageRequest, 'name' | 'spec' | 'version'>;

function npmPackage(spec: string): NamedPackage | undefined {
  const [, name, wanted] = NPM_SPEC.exec(spec) ?? [];
  return name && !ARCHIVE.test(spec) ? { name, spec, version: validVersion(wanted) ?? undefined } : undefined;
}

function pythonPackage(given: string): NamedPackage | undefined {
  const [, name, extras = '', tag, range = ''] = PYTHON_SPEC.exec(given) ?? [];
  if (!name || ARCHIVE.test(given) || /^python[\d.]*$/.test(name)) return undefined;
  const wanted = tag && tag !== 'latest' ? `==${tag}` : range;
  return { name, spec: name + extras + wanted, version: /^==([\w.!+]+)$/.exec(wanted)?.[1] };
}

const PACKAGE_READERS = { npx: npmPackage, uvx: pythonPackage };

interface ParsedRequest {
  packages: string[];
  valued: [flag: string, value: string][];
  passed: string[];
  /** The index of the first argument that is not a flag. */
  subjectAt: number;
}

function parseFlags(args: readonly Value[], flags: Flags): ParsedRequest | undefined {
  const parsed: ParsedRequest = { packages: [], valued: [], passed: [], subjectAt: 0 };
  for (let at = 0; at < args.length; at++) {
    const word = args[at];
    if (typeof word !== 'string') return undefined;
    if (word === '--') return { ...parsed, subjectAt: at + 1 };
    if (!word.startsWith('-')) return { ...parsed, subjectAt: at };
    const [flag = '', joined] = word.split(/=(.*)/s);
    if (flags.passed.test(word)) parsed.passed.push(word);
    if (flags.passed.test(word) || flags.ignored.test(word)) continue;
    const value = joined ?? args[++at];
    if (typeof value !== 'string' || value.startsWith('-')) return undefined;
    if (flags.package.test(flag)) parsed.packages.push(value);
    else if (flags.valued.test(flag)) parsed.valued.push([flag, value]);
    else return undefined;
  }
  return undefined;
}

export function packageRequestOf({ command, args }: Pick<StdioServer, 'command' | 'args'>): PackageRequest | undefined {
  const runner = /^(npx|uvx)(\.cmd|\.exe)?$/i.exec(command)?.[1]?.toLowerCase() as 'npx' | 'uvx' | undefined;
  const parsed = runner && parseFlags(args, FLAGS[runner]);
  const subject = parsed && args[parsed.subjectAt];
  if (!runner || !parsed || typeof subject !== 'string') return undefined;
  const { packages, valued, passed, subjectAt } = parsed;
  const valuesOf = (flag: RegExp): string[] => valued.filter(([name]) => flag.test(name)).map(([, value]) => value);
  const [first = subject, ...more] = packages;
  const extras = [...more, ...valuesOf(/^(-w|--with)$/)];
  const read = PACKAGE_READERS[runner];
  const named = read(first);
  if (!named || !extras.every(read) || (packages.length > 0 && !/^\w[\w.-]*$/.test(subject))) return undefined;
  const options = valued.filter(([flag]) => !/^(-[pw]|--python|--with)$/.test(flag));
  return {
    runner,
    command: [runner, ...(args.slice(0, subjectAt + 1) as string[])],
    ...named,
    extras: extras.map((extra) => (read(extra) as NamedPackage).spec),
    program: packages.length > 0 ? subject : runner === 'uvx' ? named.name : undefined,
    options: [...passed, ...options.map(([flag, value]) => `${flag === '-i' ? '--index-url' : flag}=${value}`)],
    python: valuesOf(/^(-p|--python)$/).at(-1),
  };
}

/** Pins a request to an exact version. A command that named no version is left as it is, and still means the newest. */
export function atVersion(request: PackageRequest, version: string): PackageRequest {
  const { runner, name, spec } = request;
  const extras = /\[.*\]/.exec(spec)?.[0] ?? '';
  const exact = runner === 'npx' ? `${name}@${version}` : `${name}${extras}==${version}`;
  const isUnpinned = [name + extras, `${name}@latest`].includes(spec);
  const namesPackage = (word: string): boolean => PACKAGE_READERS[runner](word.replace(/^-[\w-]+=/, ''))?.spec === spec;
  const at = isUnpinned ? -1 : request.command.findIndex(namesPackage);
  const command = request.command.map((word, index) =>
    index === at ? (/^-[\w-]+=/.exec(word)?.[0] ?? '') + exact : word,
  );
  return { ...request, command, spec: exact, version };
}
