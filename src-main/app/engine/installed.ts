// Where an offered server is already set up.
import { fail, orThrow, type Recipe } from '../../core/operations/index.ts';
import type { ExistingSetup } from '../../core/operations/installed.ts';
import type { LocalMachine } from './machine.ts';
import { loadOffer } from './offer.ts';
import type { Settings } from './protocol.ts';

/** Waits for the login shell only if the ledger has the server in an agent where it is not found without the shell. */
export async function findOffer(
  machine: LocalMachine,
  offer: Recipe,
  { definitions }: Settings,
  project?: string,
): Promise<ExistingSetup> {
  const { findExistingSetup } = await import('../../core/operations/installed.ts');
  const found = await findExistingSetup(machine.launched, offer, { definitions, project });
  if (!found.isIncomplete) return found;
  return findExistingSetup(await machine.current(), offer, { definitions, project });
}

export async function isOfferOutdated(
  machine: LocalMachine,
  offer: Recipe,
  installed: ExistingSetup,
  { definitions }: Settings,
): Promise<boolean> {
  if (installed.agents.length === 0) return false;
  const { isUpdateDue } = await import('../../core/operations/update-due.ts');
  return isUpdateDue(await machine.current(), offer, installed, { definitions });
}

export async function needsSetup(machine: LocalMachine, options: Settings, orUpdate: boolean): Promise<boolean> {
  const offer =
    (await loadOffer(machine, options)) ??
    orThrow<Recipe>(fail('no-server', 'There is no server to look for.', 'Give `manifest` or `server`.'));
  const installed = await findOffer(machine, offer, options);
  return installed.agents.length === 0 || (orUpdate && isOfferOutdated(machine, offer, installed, options));
}
