// Which places the window shows, kept between launches.
import * as z from 'zod/mini';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { readStored, stateFolder } from './state-files.ts';

const storedSchema = z.object({
  version: z.literal(1),
  /** `user` is the user's own files alone. */
  view: z.enum(['everywhere', 'user', 'project']),
  project: z.optional(z.string()),
  /** The folders that were picked in a dialog, newest first. No agent need know them. */
  picked: z.array(z.string()),
});

export type PlaceChoice = z.infer<typeof storedSchema>;

export function placeChoicePath(host: ReadHost): string {
  return pathsOf(host).join(stateFolder(host), 'places.json');
}

/** A file that is missing, damaged or of a later version gives the default. */
export async function readPlaceChoice(host: ReadHost): Promise<PlaceChoice> {
  const stored = storedSchema.safeParse(await readStored(host, placeChoicePath(host)));
  return stored.data ?? { version: 1, view: 'everywhere', picked: [] };
}
