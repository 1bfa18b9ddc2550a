// A server that is given whole, by flags or by a host. It is used as it is, and what looks wrong only gets a warning.
import { mapValues } from '../map-values.ts';
import type { Problem } from '../problem.ts';
import { guessTransport } from '../servers/any-form/address.ts';
import { parseCommand } from '../servers/parse-command.ts';
import { literalParts, type Server, type Value } from '../servers/server.ts';
import { notStdio } from '../sources/paste/launch-warnings.ts';
import { placeholdersLeftIn, placeholderWarning } from '../sources/placeholders/find.ts';
import { literal, type Recipe, type RecipeServer, type Template } from '../sources/recipe.ts';

export function placeholderWarnings(server: Server, home: string): Problem[] {
  return placeholdersLeftIn(server, home).map(({ place }) => placeholderWarning(place));
}

const MAY_BE_SSE: Problem = {
  code: 'transport-guessed',
  message: 'The server is set up for Streamable HTTP, but an address that ends in /sse usually speaks SSE.',
  hint: 'If it does not connect, add it again with --transport sse.',
};

export function transportWarnings(server: Server): Problem[] {
  if (server.transport === 'http' && guessTransport(server.url) === 'sse') return [MAY_BE_SSE];
  if (server.transport !== 'stdio') return [];
  const textOf = (value: Value): string => literalParts(value).join('');
  const problem = notStdio(parseCommand(server.command, server.args.map(textOf)), mapValues(server.env, textOf));
  return problem ? [problem] : [];
}

function templateOf(value: Value): Template {
  if (typeof value === 'string') return literal(value);
  return [
    ...literal(value.prefix ?? ''),
    { kind: 'reference', variable: value.fromEnv },
    ...literal(value.suffix ?? ''),
  ];
}

export function recipeOfServer(given: Server): Recipe {
  const { name } = given;
  const server: RecipeServer =
    given.transport === 'stdio'
      ? {
          name,
          transport: 'stdio',
          command: literal(given.command),
          args: given.args.map((value) => ({ args: [templateOf(value)] })),
          env: mapValues(given.env, templateOf),
        }
      : {
          name,
          transport: given.transport,
          url: literal(given.url),
          query: [],
          headers: mapValues(given.headers, templateOf),
        };
  return { origin: 'host', servers: [server], inputs: [], warnings: [], secrets: given.secrets };
}
