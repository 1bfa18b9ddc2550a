// An agent keeps running the old version until it is restarted, and Patchbay may not run again before the new version
// starts. So the launcher copies the data that the old version wrote in between, using the note that recorded the move.
// It never replaces a file that the new version has written.
import { MOVES_FOLDER } from '../../host/data-folder.ts';
import { CODE_FILE } from '../../store/classify-files.ts';
import { SIDE_FILE } from '../../store/compare-data.ts';
import { REPRODUCIBLE } from '../../store/shipped-files.ts';

/** The launcher's code for this. It also searches `packageFolder` for files that the note does not list. */
export function lateWritesText(packageFolder: string): string {
  return `const fs = require('node:fs');

// Takes over the data that an earlier version wrote after the switch to this one.
function takeLateWrites(notePath) {
  const note = JSON.parse(fs.readFileSync(notePath, 'utf8'));
  const from = resolve(__dirname, '..', note.from.path);
  const infoOf = (folder, name) => fs.lstatSync(join(folder, name), { throwIfNoEntry: false });
  const stampOf = (folder, name, info = infoOf(folder, name)) => info && info.size + ' ' + info.mtimeMs;
  const replace = (path, write) => {
    const staged = path + '.' + process.pid + '.tmp';
    fs.mkdirSync(dirname(path), { recursive: true });
    write(staged);
    fs.renameSync(staged, path);
  };
  const newIn = (folder) =>
    fs.readdirSync(join(from, folder), { withFileTypes: true }).flatMap((item) => {
      const name = folder + item.name;
      if (item.name === 'node_modules' || ${REPRODUCIBLE}.test(name) || ${CODE_FILE}.test(name)) return [];
      if (item.isDirectory()) return newIn(name + '/');
      return item.isFile() && infoOf(from, name)?.mtimeMs > note.timeMs ? [name] : [];
    });
  const late = [...Object.keys(note.files), ...newIn(''), ...newIn(${JSON.stringify(`${packageFolder}/`)})].filter(
    (name) => infoOf(from, name)?.isFile() && stampOf(from, name) !== note.files[name]?.[0],
  );
  for (const database of new Set(late.map((name) => name.replace(${SIDE_FILE}, '')))) {
    const names = ['', '-wal', '-shm', '-journal'].map((end) => database + end);
    if (names.some((name) => stampOf(__dirname, name) !== note.files[name]?.[1])) continue;
    for (const name of names) {
      const stamp = stampOf(from, name);
      if (stamp) {
        replace(join(__dirname, name), (staged) => fs.copyFileSync(join(from, name), staged));
        note.files[name] = [stamp, stampOf(__dirname, name)];
      } else if (name !== database) {
        fs.rmSync(join(__dirname, name), { force: true });
        delete note.files[name];
      }
    }
    replace(notePath, (staged) => fs.writeFileSync(staged, JSON.stringify(note)));
  }
}

const notes = join(__dirname, '..', '..', '${MOVES_FOLDER}');
for (const name of fs.existsSync(notes) ? fs.readdirSync(notes) : []) {
  try {
    if (name.startsWith(basename(__dirname) + '+') && name.endsWith('.json')) takeLateWrites(join(notes, name));
  } catch {
    // The data stays in the earlier version's folder, and the server must start all the same.
  }
}
`;
}
