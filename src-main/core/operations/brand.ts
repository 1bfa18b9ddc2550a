// Under a vendor's name, our texts name their installer, and advise only what it lets its user do.
import { isMap } from '../formats/data.ts';

/** The keys whose texts are ours. Paths, diffs and a server's own words stay as they are. */
const OUR_WORDS = new Set(['message', 'hint', 'why', 'detail', 'notes', 'step', 'nextStep']);

const TELL_PUBLISHER = 'If it does not work there, tell its publisher.';
const SET_UP_AGAIN = 'Run the setup again, and check your answers.';

/** By a problem's code: the usual advice that needs more than a vendor's installer allows, and what stands for it. */
const OTHER_ADVICE: Readonly<Record<string, readonly [usual: RegExp, instead: string]>> = {
  conflict: [/another name/, 'Keep it, or replace it.'],
  'secret-in-plain-text': [/./, 'Do not share them.'],
  'secret-in-project': [/./, 'Keep these files out of version control.'],
  'name-may-not-work': [/./, TELL_PUBLISHER],
  'command-not-portable': [/./, TELL_PUBLISHER],
  'split-at-space': [/./, TELL_PUBLISHER],
  'server-shadowed': [/another name/, 'Remove the other entry in the agent itself.'],
  'server-disabled': [/This computer/, 'Switch it on in that agent.'],
  'shared-file': [/./, 'Leave one of the two agents out.'],
  'no-such-server': [/./, SET_UP_AGAIN],
  'install-removed': [/./, 'Run the setup again instead.'],
  'key-in-git': [/all projects/, 'Set it up for all projects, or have git ignore the file.'],
  'sign-in-failed': [/client id/, 'Tell its publisher.'],
  'not-remote': [/./, SET_UP_AGAIN],
  'invalid-server': [/./, SET_UP_AGAIN],
};

/** Replaces “Patchbay” in a text, except where it is a folder's name in a path. */
function withBrandName(text: string, name: string): string {
  return text.replace(/(?<![\w\\/])Patchbay(?![\w\\/])/g, () => name);
}

function hintFor(code: unknown, hint: string): string {
  const [usual, instead] = (typeof code === 'string' && Object.hasOwn(OTHER_ADVICE, code) && OTHER_ADVICE[code]) || [];
  return usual?.test(hint) && instead !== undefined ? instead : hint;
}

/** A copy of any data that is to be shown. `name` is the installer's, such as “Acme Notes Setup”. */
export function rebrand<T>(value: T, name: string, key = ''): T {
  if (typeof value === 'string') return (OUR_WORDS.has(key) ? withBrandName(value, name) : value) as T;
  if (Array.isArray(value)) return value.map((item) => rebrand(item, name, key)) as T;
  if (!isMap(value)) return value;
  const advised = typeof value.hint === 'string' ? { ...value, hint: hintFor(value.code, value.hint) } : value;
  return Object.fromEntries(Object.entries(advised).map(([own, item]) => [own, rebrand(item, name, own)])) as T;
}

export function installerName(product: string): string {
  return `${product} Setup`;
}
