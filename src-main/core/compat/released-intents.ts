import type { Intent } from '../operations/apply.ts';

export type ReleasedIntent = 'add' | 'remove' | 'repair' | 'undo';

/** Programs switch on these four, so a newer intent is given as the nearest. */
export const RELEASED_INTENTS: Record<Intent, ReleasedIntent> = {
  add: 'add',
  edit: 'repair',
  'switch-on': 'repair',
  'switch-off': 'repair',
  remove: 'remove',
  repair: 'repair',
  undo: 'undo',
};
