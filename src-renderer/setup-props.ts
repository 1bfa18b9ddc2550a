import type { AgentResult, ServerTest } from '../src-preload/views.ts';

export interface SetupTheme {
  /** A colour as `#rrggbb`. It overrides the manifest's. */
  accent?: string;
  font?: string;
  /** By default, the system's. */
  scheme?: 'light' | 'dark';
}

export interface SetupResult {
  /** The last change that the user confirmed. */
  intent: 'add' | 'remove' | 'repair' | 'undo';
  results: AgentResult[];
  /** Empty unless the user tested the server. */
  tests: ServerTest[];
}

export interface SetupProps {
  theme?: SetupTheme;
  /** Called when the user presses Done, unless that leads back to “This computer”, as it does under `startOnHome`. */
  onDone?(result: SetupResult): void;
  /** Gets a title for the window. */
  onTitle?(title: string): void;
  /** A message above the first screen. */
  notice?: string;
}
