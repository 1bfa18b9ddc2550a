// A server in an agent's own format, with nothing read or written.
export { type Rendered, type RenderOptions, renderConfig } from '../planning/render.ts';
