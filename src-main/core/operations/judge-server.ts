// What looks wrong in a server that was given whole.
export { exampleWarnings, recipeOfServer, transportWarnings } from '../sources/given-server.ts';
