// A server that a door puts together from flags or a form.
export type { Patch } from '../servers/patch-entry.ts';
export { checkName, checkServer, type Server, type ServerInput, type Value } from '../servers/server.ts';
export { redirectTo } from '../servers/sign-in-client.ts';
export { reference } from '../servers/values.ts';
export type { WantedServer } from '../servers/wanted.ts';
