import type { StoredData } from './stored-data.ts';
import type { Change } from './undo-claims.ts';
import type { State, World } from './world.ts';

export interface Turn {
  world: World;
  /** As the move finds it. */
  state: State;
  data: StoredData;
  history: Change[];
  step: number;
  /** What has happened so far, for the message of a failure. */
  log: string[];
}
