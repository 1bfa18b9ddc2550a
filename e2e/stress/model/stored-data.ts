// What the servers have stored, and which of it each entry must find.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { DATA_FILES, readData } from './servers.ts';
import type { State, World } from './world.ts';

interface Datum {
  text: string;
  program: string;
  file: string;
  /** The places of the entries that must read it. */
  readers: Set<string>;
  /** Those that will, once an old version's late write has been taken over. */
  lateReaders: Set<string>;
}

export type StoredData = ReturnType<typeof trackData>;

function textsUnder(folder: string): string[] {
  const names = fs.readdirSync(folder, { recursive: true }) as string[];
  return names.filter((name) => name.includes('.jsonl')).flatMap((name) => readData(folder, name));
}

export function trackData(world: World) {
  let stored: Datum[] = [];
  /** Files that two versions have both changed. One entry cannot get both. */
  const forked = new Set<string>();
  const isForked = ({ program, file }) => forked.has(`${program} ${file}`);

  function follow(before: State, now: State) {
    for (const datum of stored) {
      for (const readers of [datum.readers, datum.lateReaders])
        for (const place of readers) {
          const [old, entry] = [before.at(place), now.at(place)];
          if (entry?.program !== datum.program || (isForked(datum) && entry.folder !== old?.folder))
            readers.delete(place);
        }
      // A server that is installed again, when no entry has it any more, finds what it stored last.
      const own = ({ entries }: State) => entries.filter(({ program }) => program === datum.program);
      if (own(before).length + before.broken.length === 0 && !isForked(datum) && datum === lastOf(datum.program))
        for (const { place, kind } of own(now)) if (kind !== 'npx') datum.readers.add(place);
    }
  }
  const lastOf = (program: string) => stored.findLast((datum) => datum.program === program);

  return {
    /** Call it before the write. `place` is the entry that the writing process was started from. */
    noteWrite({ entries }: State, place: string, { program, folder }, file: string, text: string) {
      const same = stored.filter((datum) => datum.program === program && datum.file === file);
      const there = readData(folder, file);
      if (same.some((datum) => !there.includes(datum.text))) {
        forked.add(`${program} ${file}`);
        for (const datum of same) datum.lateReaders.clear();
      }
      const readers = new Set(entries.filter((entry) => entry.folder === folder).map((entry) => entry.place));
      const isLate = !readers.has(place) && !isForked({ program, file });
      stored.push({ text, program, file, readers, lateReaders: new Set(isLate ? [place] : []) });
    },
    /** Late writes are due at the next start of an npm install, and at Patchbay's next change once the folder is there. */
    expectLateWrites(entries: State['entries']) {
      for (const { place } of entries.filter(({ folder }) => fs.existsSync(folder)))
        for (const { readers, lateReaders } of stored) if (lateReaders.has(place)) readers.add(place);
    },
    /** The user has been shown these files, and has agreed to lose them. */
    agreeToLose(files: string[]) {
      const texts = files.flatMap((file) => readData(path.dirname(file), path.basename(file)));
      const lost = stored.filter(({ text, readers }) => texts.includes(text) && readers.size === 0);
      stored = stored.filter((datum) => !lost.includes(datum));
      for (const { program, file } of lost) forked.add(`${program} ${file}`);
    },
    check(before: State, now: State) {
      follow(before, now);
      const onDisk = textsUnder(world.root);
      expect(
        stored.map(({ text }) => text).filter((text) => !onDisk.includes(text)),
        'data that is gone',
      ).toEqual([]);
      for (const { place, folder, program } of now.entries.filter(({ canStart }) => canStart)) {
        const found = DATA_FILES.flatMap((file) => readData(folder, file));
        const missing = stored.filter(({ text, readers }) => readers.has(place) && !found.includes(text));
        expect(
          missing.map(({ text }) => text),
          `data that ${place} does not find`,
        ).toEqual([]);
        expect(
          found.filter((text) => !text.startsWith(program)),
          `a namesake’s data in ${place}`,
        ).toEqual([]);
      }
    },
  };
}
