// A bridge such as mcp-remote expands `${NAME}` in its arguments from its own variables. Many agents would expand it
// first.
import type { AgentDefinition } from '../catalog/definition.ts';
import type { Server, Value } from './server.ts';
import { reference, spellValue } from './values.ts';

function withValueInlined(argument: string, name: string, value: Value): Value {
  const [prefix = '', suffix, ...more] = argument.split(`\${${name}}`);
  if (typeof value === 'string') return argument.replaceAll(`\${${name}}`, () => value);
  if (suffix === undefined || more.length > 0) return argument;
  return reference(value.fromEnv, prefix + (value.prefix ?? ''), (value.suffix ?? '') + suffix);
}

/** Writes the variables' values into the arguments, if this agent would otherwise expand them itself. */
export function withOwnVariablesFor({ mcp }: AgentDefinition, server: Server): Server {
  if (server.transport !== 'stdio') return server;
  const own = Object.entries(server.env).filter(([name]) => server.pasted?.ownVariables?.includes(name));
  const args = server.args.map((argument) => {
    if (own.length === 0 || 'data' in spellValue(mcp?.variables, 'args', argument)) return argument;
    return own.reduce(
      (result, [name, value]) => (typeof result === 'string' ? withValueInlined(result, name, value) : result),
      argument,
    );
  });
  if (args.every((argument, index) => argument === server.args[index])) return server;
  const values = own.flatMap(([name, value]) =>
    typeof value === 'string' && !server.pasted?.plainValues?.[name] ? [value] : [],
  );
  return { ...server, args, secrets: [...(server.secrets ?? []), ...values] };
}
