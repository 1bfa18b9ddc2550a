// Compares two servers field by field. Names, limits and agent-specific keys are ignored.

import { cached } from '../cached.ts';
import { withoutLauncher } from './launcher.ts';
import { programName } from './parse-command.ts';
import { namedValuesOf, type Server, type Value, withoutCmdWrapper, withoutNodeInFront } from './server.ts';

export interface Difference {
  field: 'transport' | 'command' | 'args' | 'url' | 'env' | 'headers';
  /** Which variable or header. */
  name?: string;
  /** The difference comes only from resolving for an agent: the command's folder, PATH, or HTTP written like SSE. */
  isResolution: boolean;
}

interface ComparedField extends Omit<Difference, 'isResolution'> {
  exact: string;
  /** The value without what resolving added, such as the command's folder. */
  unresolved: string | undefined;
}

function textOf(value: Value): string {
  return JSON.stringify(typeof value === 'string' ? value : [value.prefix ?? '', value.fromEnv, value.suffix ?? '']);
}

function fieldsOf(given: Server): ComparedField[] {
  const server = withoutCmdWrapper(given);
  const isLocal = server.transport === 'stdio';
  const plain = (field: ComparedField['field'], exact: string): ComparedField => ({ field, exact, unresolved: exact });
  const named = Object.entries(namedValuesOf(server))
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([name, value]): ComparedField => {
      const exact = textOf(value);
      return { field: isLocal ? 'env' : 'headers', name, exact, unresolved: name === 'PATH' ? undefined : exact };
    });
  const transport: ComparedField = { field: 'transport', exact: server.transport, unresolved: String(isLocal) };
  if (!isLocal) return [transport, plain('url', server.url), ...named];
  const bare = withoutNodeInFront(withoutLauncher(server));
  const program = programName(bare.command);
  const command: ComparedField = { field: 'command', exact: server.command, unresolved: program };
  const args: ComparedField = {
    field: 'args',
    exact: server.args.map(textOf).join(),
    unresolved: bare.args.map(textOf).join(),
  };
  return [transport, command, args, ...named];
}

/** Equal only for identical servers. Ledgers store its hash, so the format must never change. */
export function exactIdentity(server: Server): string {
  return JSON.stringify(fieldsOf(server).map(({ field, name, exact }) => [field, name ?? '', exact]));
}

const unresolvedIdentities = new WeakMap<Server, string>();

/** Equal for servers that differ only in how they were resolved for an agent. */
export function unresolvedIdentity(server: Server): string {
  return cached(unresolvedIdentities, server, () => {
    const fields = fieldsOf(server).filter(({ unresolved }) => unresolved !== undefined);
    return JSON.stringify(fields.map(({ field, name, unresolved }) => [field, name ?? '', unresolved]));
  });
}

export function sameServer(left: Server | undefined, right: Server | undefined): boolean {
  return left !== undefined && right !== undefined && exactIdentity(left) === exactIdentity(right);
}

export function differencesBetween(left: Server, right: Server): Difference[] {
  const keyOf = ({ field, name }: ComparedField): string => `${field} ${name ?? ''}`;
  const byKey = (server: Server): Map<string, ComparedField> =>
    new Map(fieldsOf(server).map((field) => [keyOf(field), field]));
  const [ours, theirs] = [byKey(left), byKey(right)];
  const differences = [...new Map([...ours, ...theirs])].flatMap(([key, { field, name }]): Difference[] => {
    const [own, other] = [ours.get(key), theirs.get(key)];
    return own?.exact === other?.exact ? [] : [{ field, name, isResolution: own?.unresolved === other?.unresolved }];
  });
  // A local and a remote server have no field in common, so report only the transport.
  const kind = differences.find(({ field, isResolution }) => field === 'transport' && !isResolution);
  return kind ? [kind] : differences;
}

/** Whether they start the same program or reach the same address, whatever their variables and headers. */
export function sameProgram(left: Server, right: Server): boolean {
  return differencesBetween(left, right).every(({ name, isResolution }) => isResolution || name !== undefined);
}
