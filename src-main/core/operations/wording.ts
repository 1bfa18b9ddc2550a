// What differs between Patchbay and a vendor's installer: the name, which messages get from the host, and the advice.
import { isMap } from '../formats/data.ts';
import type { ProblemCode } from '../problem-codes.ts';

/** The app that shows a message. */
export interface App {
  name: string;
  /** A vendor's installer sets up one fixed server, which its user cannot rename or edit. */
  hasFixedServer: boolean;
}

export const PLAIN_APP: App = { name: 'Patchbay', hasFixedServer: false };

export function vendorApp(product: string): App {
  return { name: `${product} Setup`, hasFixedServer: true };
}

const TELL_PUBLISHER = 'If it does not work there, tell its publisher.';
const SET_UP_AGAIN = 'Run the setup again, and check your answers.';

/** Replaces the hints that a vendor's user could not follow. */
const VENDOR_HINTS: Partial<Record<ProblemCode, string>> = {
  'secret-in-plain-text': 'Do not share them.',
  'secret-in-project': 'Keep these files out of version control.',
  'key-in-git': 'Have git ignore the file, or take it out of git.',
  'name-may-not-work': TELL_PUBLISHER,
  'command-not-portable': TELL_PUBLISHER,
  'split-at-space': TELL_PUBLISHER,
  'server-disabled': 'Switch it on in that agent.',
  'shared-file': 'Leave one of the two agents out.',
  'layers-clash': 'Change or remove that entry first.',
  'install-removed': 'Run the setup again instead.',
  'no-such-server': SET_UP_AGAIN,
  'not-remote': SET_UP_AGAIN,
  'invalid-server': SET_UP_AGAIN,
};

/** Any data that is to be shown, with the advice of each problem in it suited to the app. */
export function withAdviceFor<T>(app: App, value: T): T {
  if (!app.hasFixedServer) return value;
  if (Array.isArray(value)) return value.map((item) => withAdviceFor(app, item)) as T;
  if (!isMap(value)) return value;
  const hint =
    'hint' in value && Object.hasOwn(VENDOR_HINTS, String(value.code)) && VENDOR_HINTS[value.code as ProblemCode];
  const members = Object.entries(value).map(([key, item]) => [key, withAdviceFor(app, item)]);
  return { ...Object.fromEntries(members), ...(hint && { hint }) };
}
