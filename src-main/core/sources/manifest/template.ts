export type TemplatePart =
  { kind: 'text'; text: string } | { kind: 'input' | 'env' | 'folder' | 'unknown'; name: string };

const FOLDER_NAMES = ['manifestDir', 'resources', 'home'] as const;

/** `$${` is a literal `${`. */
export function splitTemplate(template: string): TemplatePart[] {
  return template
    .split(/(\$\$\{|\$\{[^}]*\})/)
    .filter((piece) => piece !== '')
    .map((piece): TemplatePart => {
      if (piece === '$${') return { kind: 'text', text: '${' };
      const [, prefix, name] = /^\$\{(?:(input|env):)?([^}]*)\}$/.exec(piece) ?? [];
      if (name === undefined) return { kind: 'text', text: piece };
      if (prefix === 'input' || prefix === 'env') return { kind: prefix, name };
      return { kind: FOLDER_NAMES.some((folder) => folder === name) ? 'folder' : 'unknown', name };
    });
}

export function inputsIn(template: string): string[] {
  return splitTemplate(template).flatMap((part) => (part.kind === 'input' ? [part.name] : []));
}
