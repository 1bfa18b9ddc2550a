// Bytes that a person gave: whether they are a bundle, and otherwise their text.

export { isBundle } from '../sources/bundle/is-bundle.ts';
export { decodeText, MAX_SOURCE_BYTES } from '../sources/text.ts';
