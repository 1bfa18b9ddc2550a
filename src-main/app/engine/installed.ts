// Where an offered server is already set up.
import { findInstalled, type Installed } from '../../core/operations/installed.ts';
import { fail, orThrow } from '../../core/operations/outcome.ts';
import type { Recipe } from '../../core/operations/recipes.ts';
import type { Machine } from './machine.ts';
import { loadOffer } from './offer.ts';
import type { Settings } from './protocol.ts';

/** The login shell is waited for only when the ledger has the server and it is not found without the shell's overrides. */
export async function findOffer(
  machine: Machine,
  offer: Recipe,
  { definitions }: Settings,
  project?: string,
): Promise<Installed> {
  const found = await findInstalled(machine.launched, offer, { definitions, project });
  if (found.agents.length > 0 || !found.isRecorded) return found;
  return findInstalled(await machine.current(), offer, { definitions, project });
}

export async function isOfferMissing(machine: Machine, options: Settings): Promise<boolean> {
  const offer =
    (await loadOffer(machine.launched, options)) ??
    orThrow<Recipe>(fail('no-server', 'There is no server to look for.', 'Give `manifest` or `server`.'));
  return (await findOffer(machine, offer, options)).agents.length === 0;
}
