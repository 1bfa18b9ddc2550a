import type { Span } from '../../formats/text.ts';

export interface Placeholder extends Span {
  /**
   * `marked`: by brackets, stars or a word to the reader. `named`: it only says what belongs there, as `password`
   * does. `possible`: it may be real, as `mydb` may.
   */
  sign: 'marked' | 'named' | 'possible';
  /** What its place shows that it stands for. */
  holds?: 'secret' | 'path';
}

/** One value of a server, and where it stands. */
export interface ServerText {
  kind: 'command' | 'argument' | 'variable' | 'header' | 'address';
  text: string;
  /** The variable's or header's name, or the flag before the argument. */
  name: string;
  /** In words, for a message. */
  label: string;
  /** A shell runs it. */
  isScript: boolean;
  /** Its paths are those of a container, and not of this computer. */
  isInContainer?: boolean;
}

export interface Surroundings {
  /** The user's home, which is no example even when it is `/home/user`. */
  home: string;
  /** The words of the server's name and command, which examples borrow, as in `notes-api-key`. */
  words: ReadonlySet<string>;
}

const NEAREST_NAME = /(?<![\w.-])([\w.-]+)\\?["']? ?(?:=|:(?!\/\/)) ?\\?["']?(?:[\w-]*(?:Bearer|Basic|[Tt]oken) )?$/;

const LEADING_NAME = /^([\w.-]{1,80})=/;

/** The setting that the text at `start` is the value of: `key` in `?key=…`, `--key=…` and `"key": "…"`. */
export function settingAt({ text, name }: ServerText, start: number): string {
  return NEAREST_NAME.exec(text.slice(Math.max(0, start - 80), start))?.[1] ?? LEADING_NAME.exec(text)?.[1] ?? name;
}

export function overlaps(left: Span, right: Span): boolean {
  return left.start < right.end && right.start < left.end;
}
