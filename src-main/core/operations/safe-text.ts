// Makes a door's own texts safe to show.
export { showInvisible, showOnOneLine } from '../formats/invisible.ts';
export { mapDeep } from '../formats/map-deep.ts';
export { hiddenParts, MASK, maskText } from '../masking/mask-text.ts';

export { count, listOf } from '../words.ts';
