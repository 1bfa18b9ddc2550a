// The standalone app's worker is a file beside its main one. The library's build replaces this module with one
// that holds the worker's code, since a host that bundles its main process would leave such a file behind.
import { join } from 'node:path';

export const script: string = join(__dirname, 'worker.cjs');
export const isCode: boolean = false;
