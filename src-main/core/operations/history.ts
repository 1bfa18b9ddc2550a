// Looking back at changes, taking one back, and forgetting them all.
export { type Cleared, clearHistory } from '../applying/clear-history.ts';
export { planUndoing } from '../planning/undo.ts';
export type { UndoOptions } from '../planning/undo-file.ts';
export { type History, type HistoryItem, listHistory } from '../store/history.ts';
