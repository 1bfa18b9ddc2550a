// Limits a document's size and depth as if its aliases were expanded. The library's own count lets an alias bomb
// through when its innermost value is an empty list.
import { isAlias, isCollection, isNode, isPair } from 'yaml';
import type { Failure } from '../../problem.ts';
import { faultAt, MAX_DEPTH, tooDeepAt } from '../syntax.ts';

const MAX_ALIASES = 1000;
const MAX_ALIASED_VALUES = 1_000_000;

interface Extent {
  values: number;
  depth: number;
}

export function checkBounds(text: string, contents: unknown): Failure | undefined {
  /** Undefined while the walk is still inside the anchored value. */
  const anchors = new Map<string, Extent | undefined>();
  const used = { aliases: 0, values: 0 };
  let failure: Failure | undefined;

  function follow(name: string, offset: number): Extent {
    const query = anchors.get(name);
    used.aliases++;
    used.values += query?.values ?? 0;
    if (!query) {
      failure = faultAt(text, offset, 'yaml-aliases', 'An alias (*name) points nowhere, or at itself,');
    } else if (used.aliases > MAX_ALIASES || used.values > MAX_ALIASED_VALUES) {
      failure = faultAt(
        text,
        offset,
        'yaml-aliases',
        'The aliases (*name) repeat too much',
        'Make the change by hand.',
      );
    }
    return query ?? { values: 0, depth: 0 };
  }

  function measure(node: unknown, above: number): Extent {
    if (failure || !isNode(node)) return { values: 1, depth: 0 };
    const offset = node.range?.[0] ?? 0;
    const query = isAlias(node) ? follow(node.source, offset) : { values: 1, depth: isCollection(node) ? 1 : 0 };
    if (above + query.depth > MAX_DEPTH) failure ??= tooDeepAt(text, offset);
    if (node.anchor) anchors.set(node.anchor, undefined);
    for (const item of isCollection(node) ? node.items : []) {
      for (const child of isPair(item) ? [item.key, item.value] : [item]) {
        const inner = measure(child, above + 1);
        query.values += inner.values;
        query.depth = Math.max(query.depth, inner.depth + 1);
      }
    }
    // If a nested node reused this anchor's name, its definition is the later one and wins.
    if (node.anchor) anchors.set(node.anchor, anchors.get(node.anchor) ?? query);
    return query;
  }

  measure(contents, 0);
  return failure;
}
