// What `tools` prints: each tool once, with what it costs and which agents get it.
import { count, groupBy, listOf, type ServerTest, selectAgents, type ToolVerdict } from '../core/operations/index.ts';
import { type CommandContext, paint, plain, print, problemText } from './terminal.ts';

const SHORT_DESCRIPTION = 200;

function agentsOf(tests: readonly ServerTest[]): string {
  return listOf(selectAgents({ agents: tests.map(({ agent }) => agent) }).map(({ name }) => name));
}

/** The count is an estimate, so it gets two figures. */
function roughly(tokens: number): string {
  return Number(tokens.toPrecision(2)).toLocaleString('en-US');
}

function tokensSent({ toolList = [] }: ServerTest): number {
  return toolList.reduce((sum, { fate, tokens }) => sum + (fate === 'sent' ? tokens : 0), 0);
}

function costLines(tests: readonly ServerTest[]): string[] {
  const working = tests.filter(({ state }) => state === 'working');
  const groups = groupBy(
    working,
    (test) => `${test.loadsAllTools} ${test.loadsAllTools === false || roughly(tokensSent(test))}`,
  );
  return [...groups.values()].map((group) => {
    const [first] = group;
    const cost = `About ${roughly(tokensSent(first))} tokens`;
    if (first.loadsAllTools) return `${cost} with every message in ${agentsOf(group)}.`;
    if (first.loadsAllTools === undefined)
      return `${cost} with every message in ${agentsOf(group)}, unless tools are loaded on demand there.`;
    return `In ${agentsOf(group)}, a tool costs tokens only once it is needed.`;
  });
}

interface Use {
  test: ServerTest;
  tool: ToolVerdict;
}

function toolLines(context: CommandContext, uses: [Use, ...Use[]], listings: number, isWhole?: boolean): string[] {
  const [{ tool }] = uses;
  const where = (some: Use[]): string =>
    some.length === listings ? '' : ` in ${agentsOf(some.map(({ test }) => test))}`;
  const fates = [...groupBy(uses, (use) => use.tool.fate)].flatMap(([fate, some]) =>
    fate === 'sent' ? [] : [paint(fate === 'off' ? 'yellow' : 'red', `${fate}${where(some)}`)],
  );
  const facts = [
    `about ${roughly(tool.tokens)} tokens`,
    tool.isReadOnly && 'says that it only reads',
    uses.length < listings && `only${where(uses)}`,
    ...fates,
  ];
  const whole = tool.description ?? '';
  const flat = whole.replace(/\s+/g, ' ');
  const short = flat.length > SHORT_DESCRIPTION ? `${flat.slice(0, SHORT_DESCRIPTION)}…` : flat;
  return [
    `${paint('bold', plain(context, tool.name))}  ${facts.filter(Boolean).join(', ')}`,
    ...(isWhole ? whole : short).split('\n').flatMap((line) => (line === '' ? [] : [`  ${plain(context, line)}`])),
  ];
}

function problemLines(context: CommandContext, tests: readonly ServerTest[]): string[] {
  const all = tests.flatMap((test) =>
    [test.problem ?? [], test.warnings].flat().map((problem) => {
      const cause = problem === test.problem && test.cause ? `\n  │ ${plain(context, test.cause)}` : '';
      return { test, text: problemText(context, problem) + cause };
    }),
  );
  return [...groupBy(all, ({ text }) => text)].map(
    ([text, same]) => `${paint('yellow', `${agentsOf(same.map(({ test }) => test))}:`)} ${text}`,
  );
}

export function printTools(
  context: CommandContext,
  name: string,
  tests: readonly ServerTest[],
  isWhole?: boolean,
): void {
  const listed = tests.filter(({ toolList }) => toolList);
  const uses = listed.flatMap((test) => (test.toolList ?? []).map((tool) => ({ test, tool })));
  const tools = [...groupBy(uses, ({ tool }) => tool.name).values()];
  const proofs = new Set(tests.flatMap(({ proof }) => proof ?? []));
  // Agents may have different keys, of which only some were accepted.
  const proof = proofs.size === 1 ? ` ${[...proofs][0]}` : '';
  const sections = [
    listed.length > 0
      ? [`${plain(context, name)} has ${count(tools.length, 'tool')}.${proof}`, ...costLines(tests)]
      : [],
    tools.flatMap((own) => toolLines(context, own, listed.length, isWhole)),
    problemLines(context, tests),
  ];
  print(sections.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n'));
}
