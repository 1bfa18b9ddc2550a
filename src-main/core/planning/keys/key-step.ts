// The step that gives a key in the keychain another value. The entries refer to it by its id, so no file changes.
import { labelOfKey } from '../../servers/key-reference.ts';
import { type FileStep, type KeyWrite, type StepBase, stepOf, withPrivateData } from '../step.ts';

export function keyStepBase({ server, keyId, undoes }: Omit<KeyWrite, 'key'>, agents: readonly string[]): StepBase {
  const action = undoes ? 'undo' : 'update';
  return {
    path: `Keychain: ${keyId}`,
    agents: [...new Set(agents)],
    why: 'The key is in the keychain.',
    action,
    servers: [{ name: server, action }],
  };
}

export function planKeyStep(keyWrite: KeyWrite, agents: readonly string[]): FileStep {
  const label = labelOfKey(keyWrite.keyId);
  const note = `The key “${label}” gets its ${keyWrite.undoes ? 'earlier' : 'new'} value in the keychain. The files that refer to it stay as they are.`;
  const diff = { hunks: [], added: 0, removed: 0, notes: [note] };
  return withPrivateData(stepOf({ ...keyStepBase(keyWrite, agents), diff }, 'ready'), { keyWrite });
}
