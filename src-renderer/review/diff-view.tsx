import type { ReactElement } from 'react';
import type { Diff, DiffLine } from '../../src-preload/contract.ts';
import { usePaged } from '../parts/expander.tsx';

const SIGNS: Record<DiffLine['kind'], [sign: string, spoken: string]> = {
  same: ['', ''],
  added: ['+', 'Added'],
  removed: ['−', 'Removed'],
  'comma-added': ['~', 'Gains a comma'],
  'comma-removed': ['~', 'Loses its comma'],
};

const LINES_AT_FIRST = 500;

function Line({ line }: { line: DiffLine }): ReactElement {
  const [sign, spoken] = SIGNS[line.kind];
  return (
    <tr className={line.kind}>
      <td className="number">{line.after ?? line.before}</td>
      <td className="sign">
        <span aria-hidden>{sign}</span>
        <span className="spoken">{spoken}</span>
      </td>
      <td className="line">
        {line.parts.map(({ text, kind }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a line never move
          <span key={index} className={kind}>
            {text}
          </span>
        ))}
        {line.parts.some(({ isChanged }) => isChanged) && <span className="aside">a new hidden value</span>}
        {sign === '~' && (
          <span className="aside" aria-hidden>
            {spoken.toLowerCase()}
          </span>
        )}
      </td>
    </tr>
  );
}

export function DiffView({ diff, path }: { diff: Diff; path: string }): ReactElement {
  const keyOf = (line?: DiffLine): string => `${line?.before} ${line?.after}`;
  const { shown, more } = usePaged(
    diff.hunks.flatMap((hunk) => hunk.map((line) => ({ hunk, line }))),
    LINES_AT_FIRST,
  );
  return (
    <div className="diff">
      {diff.notes.map((note) => (
        <p key={note} className="diff-note">
          {note}
        </p>
      ))}
      {diff.hunks.length > 0 && (
        <table aria-label={`Changes to ${path}`}>
          {[...Map.groupBy(shown, ({ hunk }) => hunk)].map(([hunk, lines]) => (
            <tbody key={keyOf(hunk[0])}>
              {lines.map(({ line }) => (
                <Line key={keyOf(line)} line={line} />
              ))}
            </tbody>
          ))}
        </table>
      )}
      {more}
    </div>
  );
}
