import { expect, test } from 'vitest';
import { requireWebAddress } from './web-address.ts';

test('a web address is passed on as the URL parser reads it', () => {
  expect(requireWebAddress('http://127.0.0.1:8080/a?b=c')).toBe('http://127.0.0.1:8080/a?b=c');
  expect(requireWebAddress(' HTTPS://example.com/a "b"')).toBe('https://example.com/a%20%22b%22');
});

test.each(['file:///bin/sh', 'smb://example.com/a', 'javascript:1', 'vscode://a', 'C:\\a.exe', '/bin/sh', 'https://'])(
  '%s is refused',
  (address) => {
    expect(() => requireWebAddress(address)).toThrow('Only a web address');
  },
);
