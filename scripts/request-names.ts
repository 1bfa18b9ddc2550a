import { REQUESTS } from '../src-main/app/engine/requests.ts';

/** For a bundler's `define`: the names of the functions that the preload script exposes. */
export const REQUEST_NAMES: string = JSON.stringify(Object.keys(REQUESTS));

/** For a bundler's `define`: the names of the requests that the main thread lets finish before it stops. */
export const WRITE_NAMES: string = JSON.stringify(
  Object.entries(REQUESTS).flatMap(([name, { writes }]) => (writes ? [name] : [])),
);
