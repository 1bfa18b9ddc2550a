// The agents that Patchbay knows, whether or not they are here.
export { type CatalogOptions, selectAgents } from '../catalog/catalog.ts';
