import type { Data } from './data.ts';

/** Undefined when the text is not JSON. */
export function tryParseJson(text: string): Data | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The JSON object in a command's output, which may have other text around it. */
export function jsonIn(output: string): unknown {
  return tryParseJson(output.slice(output.indexOf('{'), output.lastIndexOf('}') + 1));
}
