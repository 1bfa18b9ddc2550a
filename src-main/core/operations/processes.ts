// For a door that must end processes whose worker has died.
export { endProcessTree } from '../host/process-tree.ts';
