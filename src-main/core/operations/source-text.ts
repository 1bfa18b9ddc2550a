// Bytes that a person gave, as text.
export { decodeText, MAX_SOURCE_BYTES } from '../sources/text.ts';
