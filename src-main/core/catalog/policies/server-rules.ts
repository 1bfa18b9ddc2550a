// Lists of `serverName`, `serverCommand` and `serverUrl`, which Claude Code and GitHub's agents share.
import { type Data, sameData, valueAt } from '../../formats/data.ts';
import { literalPattern } from '../../pattern.ts';
import {
  type PolicyReader,
  type PolicyRule,
  type PolicySource,
  type PolicySubject,
  policy,
  settingIn,
} from './rule.ts';

function wildcard(pattern: string, anything = '.*'): string {
  return pattern.split('*').map(literalPattern).join(anything);
}

/** In the origin, `*` does not match a slash. A pattern without a path matches any path. */
function matchesAddress(pattern: string, address: string, ignoresQuery: boolean): boolean {
  if (pattern === '*') return true;
  const [, origin, path] = /^([^/]*:\/\/[^/]*)(.*)$/s.exec(pattern) ?? [];
  if (origin === undefined || !URL.canParse(address)) return false;
  const url = new URL(address);
  const paths = [url.pathname + url.search, ...(ignoresQuery ? [url.pathname] : [])];
  return (
    new RegExp(`^${wildcard(origin, '[^/]*')}$`, 'i').test(url.origin) &&
    (!path || paths.some((own) => new RegExp(`^${wildcard(path)}$`).test(own)))
  );
}

export function matchesRule(
  { expand }: PolicyReader,
  rule: Data,
  { name, command, url }: PolicySubject,
  denies = false,
): boolean {
  const [words, pattern] = [valueAt(rule, ['serverCommand']), valueAt(rule, ['serverUrl'])];
  const expanded = (word: Data): Data => (typeof word === 'string' ? expand(word) : word);
  if (Array.isArray(words)) return sameData(words.map(expanded), command);
  if (typeof pattern === 'string') return url !== undefined && matchesAddress(expand(pattern), url, denies);
  return valueAt(rule, ['serverName']) === name;
}

export function denyRule(reader: PolicyReader, path: string, rule: string, items: readonly Data[]): PolicyRule {
  return policy(path, rule, (candidate) => items.some((item) => matchesRule(reader, item, candidate, true)));
}

/** The rule that allows servers only from plugins and from the administrator. */
export function pluginsOnlyRules(managed: readonly PolicySource[]): PolicyRule[] {
  const rule = 'strictPluginOnlyCustomization';
  return managed
    .filter((source) => [settingIn(source, rule)].flat().some((value) => value === true || value === 'mcp'))
    .map(({ path }) => policy(path, rule, ({ layer, isInPlugin }) => layer !== 'managed' && !isInPlugin));
}
