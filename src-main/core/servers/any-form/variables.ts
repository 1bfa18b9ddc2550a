// The variables in a pasted value, in any agent's or shell's spelling.
import { type Span, spanOf } from '../../formats/text.ts';

export interface Variable extends Span {
  name: string;
  /** As in `${NAME:-fallback}`. */
  fallback?: string;
  /** `input` is a question that the instructions declare. `editor` is a variable that some editors expand. */
  kind: 'environment' | 'input' | 'editor' | 'home' | 'unknown';
  /** Written as `${env:NAME}` or the like, which no shell or server would fill in. */
  isExplicit: boolean;
}

const SPELLINGS = [
  /\$\{(?:input:|user_config\.)(?<input>[^{}]{1,100})\}/,
  /\$?\{env:(?<explicit>\w{1,100})\}/,
  /\$\{\{ ?(?:secrets|env)\.(?<secret>\w{1,100}) ?\}\}/,
  /\$\{(?<braced>[^{}:]{1,100})(?::-?(?<fallback>[^{}]{0,200}))?\}/,
  // After a letter, a dollar sign is more likely part of a password.
  /(?<![^\s=:/"'@])\$(?<bare>[A-Z_][A-Z\d_]{1,100})(?![\w$])/,
  // Two hexadecimal digits after a percent sign are an escape in an address.
  /%(?![\dA-F]{2})(?<windows>[A-Z_][A-Z\d_]{2,100})%/,
];
const ANY_VARIABLE = new RegExp(SPELLINGS.map(({ source }) => source).join('|'), 'g');

function kindOf(name: string): Variable['kind'] {
  if (/^(workspaceFolder(Basename)?|userHome)$/.test(name)) return 'editor';
  if (name === 'home') return 'home';
  // A plugin's root and the terminal's folder are not in an agent's environment.
  return /^[A-Z_][A-Z\d_]*$/.test(name) && !/^PWD$|PLUGIN_(ROOT|DATA)$/.test(name) ? 'environment' : 'unknown';
}

export function findVariables(text: string): Variable[] {
  return [...text.matchAll(ANY_VARIABLE)].map((match) => {
    const { input, explicit, secret, braced, fallback, bare, windows } = match.groups ?? {};
    const name = input ?? explicit ?? secret ?? braced ?? bare ?? windows ?? '';
    const isExplicit = (input ?? explicit ?? secret) !== undefined;
    const kind = input !== undefined ? 'input' : isExplicit ? 'environment' : kindOf(name);
    return { ...spanOf(match), name, fallback, kind, isExplicit };
  });
}
