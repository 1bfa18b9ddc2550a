// A home with a server named `notes`, and the truth about it.

/**
 * By path under the home, or under /etc. The project is `project/`. An object is written as JSON. In any text, $HOME
 * and $PROJECT stand for those folders.
 */
export type Files = Record<string, string | object>;

interface Common {
  name: string;
  files: Files;
  /** Variables for both the agent and Patchbay. */
  env?: Record<string, string>;
  /** Files to save as UTF-16. */
  utf16?: string[];
  /** A neighbour, `other`, starts: the agent did get as far as its servers. */
  otherLoads?: true;
  /** `doctor` starts the user's servers in the project's folder only when it is told to trust the project. */
  startsInProject?: true;
  /** What the agent says, which shows that the home is broken in the way that was meant. */
  prints?: RegExp;
}

type Truth =
  /** `copy` is the label of the entry that starts; `user` by default. `despite` is an error that `doctor` may give. */
  | { loads: true; copy?: string; despite?: string }
  /** `doctor` must give one of these codes. */
  | { loads: false; causes: string[] }
  /** The user switched it off or rejected it, so `doctor` must mark it and not test it. */
  | { loads: false; disabled: true };

export type Home = Common & Truth;

/** What the agent's own log holds after it has run in a home. */
export interface LoggedHome {
  name: string;
  files: Files;
  /** Text that is in the log once the agent has written it out. */
  logged: string;
  /** Absent when the log says nothing about the server. */
  lastSeen?: { state: 'connected' | 'failed'; path: RegExp; detail?: RegExp };
}

// Every home has these programs.

/** A working server. It is executable, and its first argument labels the entry that started it. */
export const NOTES = '$HOME/tools/notes.mjs';
/** Prints “Error: the key … was rejected”, with its NOTES_KEY, and exits. */
export const CRASHING = '$HOME/tools/crashing.mjs';
/** Answers every request with the error “The subscription has ended”. */
export const REFUSING = '$HOME/tools/refusing.mjs';

export const KEY = 'made-up-7c1e94b2d05f';

/** An entry as Claude Code and Gemini CLI write it. */
export const entry = (copy: string, more: object = {}) => ({ command: 'node', args: [NOTES, copy], ...more });
