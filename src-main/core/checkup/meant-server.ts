// What an entry was meant to start, when it is written in another agent's form.
import type { Data } from '../formats/data.ts';
import type { Server, Value } from '../servers/server.ts';
import { reference } from '../servers/values.ts';
import { readAnyEntry } from '../sources/paste/entry.ts';
import { findVariables } from '../sources/paste/variables.ts';
import { mapValues } from '../sources/recipe.ts';

/** One plain variable becomes a reference. Anything more involved stays as the text that was written. */
function valueIn(text: string): Value {
  const [only, ...more] = findVariables(text);
  if (only?.kind !== 'environment' || only.fallback !== undefined || more.length > 0) return text;
  return reference(only.name, text.slice(0, only.start), text.slice(only.end));
}

export function meantServer(name: string, entry: Data | undefined): Server | undefined {
  const sketch = readAnyEntry(name, entry)?.sketch;
  if (!sketch?.ok) return undefined;
  const { server } = sketch.value;
  if (server.transport !== 'stdio') return { ...server, headers: mapValues(server.headers, valueIn) };
  return { ...server, args: server.args.map(valueIn), env: mapValues(server.env, valueIn) };
}
