// The pieces of variable syntax that several agents share.
import type { ValueField, VariableSyntax } from './mcp-facts.ts';

export const EVERY_FIELD: readonly ValueField[] = ['command', 'args', 'env', 'url', 'headers'];

/** Matches a whole variable name, in any letter case. */
export function anyName(alternatives: readonly string[]): RegExp {
  return new RegExp(`^(${alternatives.join('|')})$`, 'i');
}

/** `$NAME` */
export const BARE_VARIABLE = /\$([A-Za-z_]\w*)/;
/** `${NAME}` */
export const BRACED_VARIABLE = /\$\{([A-Za-z_]\w*)\}/;
/** `${NAME}` and `${NAME:-default}` */
export const VARIABLE_WITH_DEFAULT = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/;
/** `${env:NAME}` */
export const ENV_VARIABLE = /\$\{env:([^}]+)\}/;
/** `${` and `}` around anything. */
export const ANYTHING_BRACED = /\$\{[^}]+\}/;
/** A leading `~` in an argument. */
export const TILDE_ARGUMENT: VariableSyntax['further'] = { fields: ['args'], patterns: [/^~(?=$|\/)/] };
/** `${workspaceFolder}` and the like. */
export const EDITOR_VARIABLE = /\$\{(?:userHome|workspaceFolder(?:Basename)?|pathSeparator|\/)\}/;
