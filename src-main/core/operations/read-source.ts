// From whatever a person has to recipes. It is large, so a door loads it only when there is something to read.
export { joinRecipes } from '../sources/join.ts';
export { readParsedServer, readSource } from '../sources/read-source.ts';
