// A server's list of tools, read leniently: a faulty tool is noted, and never makes the list unreadable.
import { scalarText, valueAt } from '../formats/data.ts';
import { showOnOneLine } from '../formats/invisible.ts';
import { MASK } from '../masking/mask-text.ts';
import { cleanOutput, MASKED_CHARACTERS } from './output.ts';
import type { ListedTool } from './tool-oddities.ts';

/** Masked. */
export interface Tool {
  name: string;
  description?: string;
  /** The tool says so itself, and nothing checks that. */
  isReadOnly?: boolean;
  /** About how many tokens its definition takes. */
  tokens: number;
}

export interface OfferedTool extends Omit<ListedTool, 'definition'> {
  tool: Tool;
  /** Not masked, for the agents' rules. */
  rawName: string;
  /** The input schema as text, to see whether it changes. */
  inputs?: string;
}

/** Tokenizers gave 4.3 to 4.8 for real servers' definitions, and newer models may count more tokens. */
const CHARACTERS_PER_TOKEN = 4;
/** A shorter value in a tool's name is a setting that both share, such as the name of a group of tools. */
const SHORTEST_SECRET_IN_NAME = 12;
const LONGEST_NAME = 300;

/** A tool is switched by its name, so the name loses only what must be hidden. */
function shownName(name: string, secrets: readonly string[]): string {
  const hidden = secrets.filter(({ length }) => length >= SHORTEST_SECRET_IN_NAME);
  return showOnOneLine(hidden.reduce((text, secret) => text.replaceAll(secret, MASK), name).slice(0, LONGEST_NAME));
}

export function readTools(listed: readonly ListedTool[], secrets: readonly string[]): OfferedTool[] {
  return listed.map(({ definition: given, ...found }, index) => {
    const { name, description, inputSchema } = given;
    const rawName = scalarText(name);
    const words = typeof description === 'string' ? description.slice(0, MASKED_CHARACTERS) : '';
    const tool = {
      name: shownName(rawName, secrets) || `(number ${index + 1})`,
      description: cleanOutput(words, secrets).trim() || undefined,
      isReadOnly: valueAt(given, ['annotations', 'readOnlyHint']) === true || undefined,
      tokens: Math.ceil(JSON.stringify({ name, description, inputSchema }).length / CHARACTERS_PER_TOKEN),
    };
    return { tool, rawName, ...found, inputs: JSON.stringify(inputSchema) };
  });
}
