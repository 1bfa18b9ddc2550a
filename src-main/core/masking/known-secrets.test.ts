import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSecretFinder } from './known-secrets.ts';

test('finds exactly the secrets that a text holds, also long ones that begin alike', () => {
  const piece = fc.constantFrom('a', 'b', '😀', 'a'.repeat(50));
  const text = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.uniqueArray(text), text, (known, searched) => {
      expect(createSecretFinder(known)(searched).sort()).toEqual(known.filter((own) => searched.includes(own)).sort());
    }),
  );
});
