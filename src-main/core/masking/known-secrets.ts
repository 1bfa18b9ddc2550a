// Finds which of many secrets a text holds, in a time that does not grow with their number.
import { cached } from '../cached.ts';

interface TrieNode {
  children: Map<string, TrieNode>;
  secrets: string[];
}

/** Keys differ well before this, and one may be thousands of characters long. */
const DEPTH = 48;

export function createSecretFinder(known: readonly string[]): (text: string) => string[] {
  const newNode = (): TrieNode => ({ children: new Map(), secrets: [] });
  const root = newNode();
  for (const secret of known) {
    const signs = secret.slice(0, DEPTH).split('');
    signs.reduce((node, sign) => cached(node.children, sign, newNode), root).secrets.push(secret);
  }
  return (text) => {
    const candidates = new Set<TrieNode>([root]);
    for (let start = 0; start < text.length; start++) {
      let node: TrieNode | undefined = root;
      for (let at = start; node; node = node.children.get(text.charAt(at++)))
        if (node.secrets.length > 0) candidates.add(node);
    }
    return [...candidates].flatMap(({ secrets }) => secrets.filter((secret) => text.includes(secret)));
  };
}
