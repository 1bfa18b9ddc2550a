// Seeded random sequences of changes. PATCHBAY_SEED and PATCHBAY_RUNS choose others, and more of them.
import fc from 'fast-check';
import { test } from 'vitest';
import { createSandbox } from '../support/sandbox.ts';
import { keychainScenarios, playKeychain } from './model/keychain.ts';
import { lifeScenarios, playLife } from './model/life.ts';
import { playTable, tableScenarios } from './model/table.ts';

function holds(scenarios, play, runs: number) {
  const property = fc.asyncProperty(scenarios, async (scenario) => {
    const box = createSandbox();
    await play(box, scenario).finally(() => box.dispose());
  });
  return fc.assert(property, {
    // Shrinking takes minutes, so it waits to be asked for.
    endOnFailure: !process.env.PATCHBAY_SHRINK,
    seed: Number(process.env.PATCHBAY_SEED ?? 11),
    numRuns: Number(process.env.PATCHBAY_RUNS ?? runs),
  });
}

test('the files and the ledger follow the model, and what is all removed leaves no trace', async () => {
  await holds(tableScenarios, playTable, 40);
}, 600_000);

test('through installs, repairs and renamed folders, no data is lost, no key gets out, and undo tells the truth', async () => {
  await holds(lifeScenarios, playLife, 30);
}, 1_800_000);

test('after keys have gone into the keychain and out, removing everything leaves the user’s bytes and no key', async () => {
  await holds(keychainScenarios, playKeychain, 4);
}, 600_000);
