// Bytes that a person gave: whether they are a bundle, and otherwise their text.

export { decodeText } from '../decode-text.ts';
export { MAX_SOURCE_BYTES } from '../host/given-file.ts';
export { isBundle } from '../sources/bundle/is-bundle.ts';
