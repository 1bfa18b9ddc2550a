// An entry, or a rule outside it, after a tool has been switched.
import { isMap, sameData } from '../formats/data.ts';
import { offValue, switchesOff } from '../inventory/tool-rules.ts';
import { fail, type Outcome, succeed } from '../problem.ts';
import { allowSameTools, readToolLists, switchedLists, type ToolLists, withToolLists } from '../servers/tool-lists.ts';
import type { EntryEdit } from '../store/entry-edit.ts';
import type { RuleSwitch, ToolListSwitch } from './change.ts';
import { maskedIn, ownedOf } from './decide.ts';
import type { Subject } from './entry-warnings.ts';

/** Once the same tools are allowed as before our first switch, the entry gets its lists of that time back. */
export function decideToolLists(subject: Subject, { off, on, inherited }: ToolListSwitch): Outcome<Partial<EntryEdit>> {
  const { file, name, state } = subject;
  const { location } = file;
  if (state.value === undefined) return succeed({});
  if (!isMap(state.value))
    return fail('wrong-shape', `${name} is not in a form that ${location.agent.name} takes.`, 'Repair it first.');
  const own = readToolLists(location, state.value);
  const switched = switchedLists(location, { ...inherited, ...own }, off, on);
  if (!switched) {
    const message = `That would empty the list of allowed tools of ${name}, and ${location.agent.name} may then allow them all.`;
    return fail('last-allowed-tool', message, 'Switch the whole server off instead.');
  }
  const isSame = (lists: ToolLists): boolean => allowSameTools(location, { ...inherited, ...lists }, switched);
  if (isSame(own)) return succeed({});
  const earlier = state.owned?.toolLists ?? own;
  const needed = Object.entries(switched).filter(
    ([list, names]) => list in own || !sameData(names, inherited[list as keyof ToolLists]),
  );
  const value = withToolLists(location, state.value, isSame(earlier) ? earlier : Object.fromEntries(needed));
  const owned = { ...ownedOf(subject), toolLists: isSame(earlier) ? undefined : earlier };
  return succeed({ after: { ...state, value, owned }, masked: maskedIn(subject) });
}

export function decideRule(subject: Subject, { of, tool, isOn, warnings }: RuleSwitch): Partial<EntryEdit> {
  const { file, name, state } = subject;
  if (switchesOff(file, name, state.value) !== isOn) return {};
  if (!isOn) {
    const owned = { ...ownedOf(subject), toolRule: { server: of.name, tool, earlier: state.value } };
    return { after: { value: offValue(file, name), isInLedger: false, owned }, warnings };
  }
  const value = state.owned?.toolRule?.earlier;
  // A list that the user made stays when it is emptied.
  const emptied = { ...ownedOf(subject), origin: { depth: file.ref.container.length } };
  return { after: { value, isInLedger: false, owned: value === undefined ? emptied : undefined } };
}
