// Which keys of a config file hold secrets, according to the catalog's forms.
import { BUILT_IN_AGENTS } from '../catalog/built-in.ts';
import type { EntryForm, FileFacts } from '../catalog/mcp-facts.ts';

export interface SecretKeys {
  /** In lower case. Every value below one of these is hidden. */
  valueMaps: readonly string[];
  /** Keys that hold the names of variables, not their values. */
  nameHolders: readonly string[];
}

function valueMapOf(form: EntryForm): string | undefined {
  return form.transport === 'stdio' ? form.env : form.headers.at(-1);
}

function nameHoldersOf(form: EntryForm): (string | undefined)[] {
  return form.transport === 'stdio' ? [form.envByName] : [form.headersByName, form.bearerByName];
}

/** Every agent's keys count in every file, since people paste one agent's entry into another's. */
export function secretKeysOf(own?: FileFacts): SecretKeys {
  const files = [...(own ? [own] : []), ...BUILT_IN_AGENTS.flatMap(({ mcp }) => mcp?.file ?? [])];
  const forms = files.flatMap((file) => file.forms);
  const valueMaps = [...forms.map(valueMapOf), ...files.flatMap((file) => file.otherValueMaps ?? [])];
  return {
    valueMaps: [...new Set(valueMaps.flatMap((key) => key?.toLowerCase() ?? []))],
    nameHolders: [...new Set(forms.flatMap(nameHoldersOf).filter((key) => key !== undefined))],
  };
}
