// Splits one pasted value into literal text, references and questions.
import type { Span } from '../../formats/text.ts';
import type { DeclaredInput } from '../../servers/any-form/parsed-server.ts';
import { findVariables, type Variable } from '../../servers/any-form/variables.ts';
import { findPlaceholders } from '../placeholders/find.ts';
import { overlaps, type ServerText, type Surroundings } from '../placeholders/placeholder.ts';
import { addressesReader, wordsOf } from '../placeholders/vocabulary.ts';
import type { Escape, Template, TemplatePart } from '../recipe.ts';
import { placeholderQuestion, type Question, variableQuestion } from './questions.ts';

export interface TemplateContext {
  around: Surroundings;
  /** Whether the server itself expands this variable in this position. */
  isOwnVariable(place: ServerText, variable: Variable): boolean;
  declared(id: string): DeclaredInput | undefined;
  /** Adds the question to the form, and returns the id of its input. */
  ask(question: Question): string;
}

function shellEscape(before: string): Escape {
  const open = before.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs, '').match(/['"]/)?.[0];
  return open === "'" ? 'shell-single-quoted' : open === '"' ? 'shell-double-quoted' : 'shell';
}

function escapeAt({ text, isScript }: ServerText, { start, end }: Span, { type }: Question): Escape | undefined {
  const before = text.slice(0, start);
  if (isScript) return shellEscape(before);
  if (/[{[]\s*"/.test(before) && before.replace(/\\./gs, '').split('"').length % 2 === 0) return 'json';
  const address = before.slice(Math.max(before.lastIndexOf(' '), 0));
  if (!address.includes('://') || type === 'file' || type === 'folder') return undefined;
  // An answer inside a host's name is written as it is. One in the login, path or query is percent-encoded.
  const isInAuthority = !/[/?]/.test(address.slice(address.lastIndexOf('://') + 3));
  return isInAuthority && !/^[^/\s]*@/.test(text.slice(end)) ? undefined : 'url';
}

/** A variable can stay a reference only if it is the value's only one, and is not in the command or the address. */
function partFor(place: ServerText, variable: Variable, isOnly: boolean, home: string): TemplatePart | undefined {
  const { kind, name, fallback } = variable;
  const canRefer = isOnly && place.kind !== 'command' && place.kind !== 'address';
  const isHome = kind === 'home' || (!canRefer && /^(HOME|USERPROFILE)$/.test(name));
  if (isHome) return { kind: 'text', text: home };
  const isReference = kind === 'environment' && canRefer && !fallback && !addressesReader(wordsOf(name));
  return isReference ? { kind: 'reference', variable: name } : undefined;
}

export function templateOf(place: ServerText, context: TemplateContext): Template {
  const { text } = place;
  const answer = (span: Span, question: Question): TemplatePart => {
    return { kind: 'answer', input: context.ask(question), escape: escapeAt(place, span, question) };
  };
  const all = findVariables(text);
  // A variable is not a placeholder, unless it is in angle brackets, as in `<$KEY>`.
  const placeholders = findPlaceholders(place, context.around).filter(
    (placeholder) => text[placeholder.start] === '<' || !all.some((variable) => overlaps(placeholder, variable)),
  );
  const variables = all.filter(
    (variable) =>
      !context.isOwnVariable(place, variable) && !placeholders.some((placeholder) => overlaps(placeholder, variable)),
  );
  const isOnly = variables.filter(({ kind }) => kind === 'environment').length === 1;

  const parts: TemplatePart[] = [];
  let at = 0;
  for (const found of [...variables, ...placeholders].sort((a, b) => a.start - b.start)) {
    if (found.start > at) parts.push({ kind: 'text', text: text.slice(at, found.start) });
    if ('certainty' in found) parts.push(answer(found, placeholderQuestion(place, found)));
    else {
      const part = partFor(place, found, isOnly, context.around.home);
      parts.push(part ?? answer(found, variableQuestion(place, found, context.declared(found.name))));
    }
    at = found.end;
  }
  return at < text.length || parts.length === 0 ? [...parts, { kind: 'text', text: text.slice(at) }] : parts;
}
