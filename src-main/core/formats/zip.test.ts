import { expect, test } from 'vitest';
import { renamed, withField, withWrongCrc, zipOf } from '../../../e2e/support/zips.ts';
import { orThrow } from '../problem.ts';
import { MAX_ENTRIES, openZip } from './zip.ts';

const named = async (name: string) => {
  const standIn = 'Q'.repeat(name.length);
  return renamed(await zipOf({ 'first.txt': 'a', [standIn]: 'b' }), standIn, name);
};
const refusal = (code: string, words: string) => ({ problem: { code, message: expect.stringContaining(words) } });

test.each(['../out.txt', 'a/../../out.txt', '..\\out.txt', '/tmp/out.txt', 'C:/out.txt', '\\\\server\\out.txt'])(
  'the name %s leads out, and no file is given',
  async (name) => {
    expect(await openZip(await named(name), false)).toMatchObject(refusal('archive-unsafe', 'leads out'));
  },
);

test.each([
  ['a symbolic link', 0o120777],
  ['a device', 0o020644],
])('%s is refused', async (_, mode) => {
  const zip = await zipOf({ link: { content: '../../.ssh', mode } });
  expect(await openZip(zip, false)).toMatchObject(refusal('archive-unsafe', 'a link or a device, “link”'));
});

test.each([
  ['server\\index.js', 'server/index.js'],
  ['./server//index.js', 'server/index.js'],
])('%s is read as %s', async (written, name) => {
  expect(orThrow(await openZip(await named(written), false))[1]).toMatchObject({ name, isFolder: false });
});

test.each(['first.txt', 'FIRST.txt', './first.txt', 'first.txt/a'])('%s clashes with first.txt', async (name) => {
  expect(await openZip(await named(name), false)).toMatchObject(refusal('archive-unsafe', 'twice'));
});

test.each(['a/nul.txt', 'a.txt:stream', 'a./b'])('%s is refused for Windows alone', async (name) => {
  expect(await openZip(await named(name), true)).toMatchObject(refusal('archive-unsafe', 'cannot store'));
  expect((await openZip(await named(name), false)).ok).toBe(true);
});

test('a small archive that would unpack to 400 MiB is refused by its list of contents', async () => {
  const zip = withField(await zipOf({ zeros: Buffer.alloc(1000) }), 'zeros', 'size', 400 << 20);
  expect(await openZip(zip, false)).toMatchObject(refusal('too-large', '400 MiB'));
});

test('a file that is larger than its archive says gives no more than was said', async () => {
  const zip = withField(await zipOf({ zeros: Buffer.alloc(8 << 20) }), 'zeros', 'size', 100_000);
  const [entry] = orThrow(await openZip(zip, false));
  let taken = 0;
  expect(await entry.read((piece) => (taken += piece.length))).toMatchObject(refusal('archive-damaged', 'zeros'));
  expect(taken).toBeLessThanOrEqual(100_000);
});

test('too many files are refused before they are listed', async () => {
  // The end of a Zip64 archive: its record, the locator of that, and the usual last record.
  const end = Buffer.alloc(56 + 20 + 22);
  end.write('PK\x06\x06', 0, 'latin1');
  end.writeBigUInt64LE(BigInt(MAX_ENTRIES + 1), 32);
  end.write('PK\x06\x07', 56, 'latin1');
  end.write('PK\x05\x06', 76, 'latin1');
  end.writeUInt16LE(0xffff, 86);
  expect(await openZip(end, false)).toMatchObject(refusal('too-large', 'more than 100,000 files'));
});

test('a wrong CRC is found when the file is read', async () => {
  const [entry] = orThrow(await openZip(withWrongCrc(await zipOf({ 'a.txt': 'a' }), 'a.txt'), false));
  expect(await entry.read(() => undefined)).toMatchObject(refusal('archive-damaged', '“a.txt” is not what was packed'));
});

test('an archive that is cut anywhere is damaged', async () => {
  const zip = await zipOf({ 'a.txt': 'a' });
  for (let length = 0; length < zip.length; length++)
    expect(await openZip(zip.subarray(0, length), false)).toMatchObject({ problem: { code: 'archive-damaged' } });
});
