// Looking back at changes, taking one back, and forgetting them all.
export { type Cleared, clearHistory } from '../applying/clear-history.ts';
export { planUndoing, type UndoOptions } from '../planning/undo.ts';
export { type History, type HistoryItem, listHistory } from '../store/history.ts';
