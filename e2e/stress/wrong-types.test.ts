// A file may have a map or a list wherever text is expected. Each part of the product then gives an answer or a problem.
import { stringify as tomlOf } from 'smol-toml';
import { expect, test } from 'vitest';
import { stringify as yamlOf } from 'yaml';
import { checkMachine, exportSetup, makeReport, readServers, UsageError } from '../../src-main/core/index.ts';
import { ACME, hostOf } from '../support/changes.ts';
import { FILES } from '../support/home.ts';
import { expectRecipesOrMessage } from '../support/recipes.ts';
import { adding, perform, switching } from '../support/tasks.ts';
import { sandbox } from '../support/test-sandbox.ts';

const common = { disabled: false, enabled: true, timeout: 5, cwd: '/tmp', disabledTools: ['a', 'b'] };
const ENTRIES = [
  { type: 'stdio', command: 'npx', args: ['-y', 'odd-mcp', '--token', 'abc'], env: { KEY: 'abc' }, ...common },
  { type: 'http', url: 'https://odd.example/mcp', headers: { Authorization: 'Bearer abc' }, oauth: { clientId: 'a' } },
];
const around = { $schema: 'a', version: '1', other: ['a', 'b'] };
const TEXTS = {
  cursor: (entry) => JSON.stringify({ ...around, mcpServers: { odd: entry } }, null, 2),
  codex: (entry) => tomlOf({ ...around, mcp_servers: { odd: entry } }),
  continue: (entry) =>
    yamlOf({ name: 'Mine', version: '1.0.0', schema: 'v1', mcpServers: [{ name: 'odd', ...entry }] }),
};

/** The value with each of its parts replaced in turn. */
function withEachPartAs(value, odd) {
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, part]) =>
    [odd, ...withEachPartAs(part, odd)].map((other) =>
      Array.isArray(value) ? value.with(Number(key), other) : { ...value, [key]: other },
    ),
  );
}

// With a key of that name, `String` throws on a map from any parser.
const MAP = { toString: 'a' };
const ODD_ENTRIES = ENTRIES.flatMap((entry) => [MAP, [MAP, 'a']].flatMap((odd) => withEachPartAs(entry, odd)));

test.each(Object.entries(TEXTS))(
  'an odd entry in %s’s file is read, checked, copied and left',
  async (agent, textOf) => {
    for (const entry of ODD_ENTRIES) {
      const text = textOf(entry);
      const box = sandbox({ [FILES[agent]]: text });
      const host = hostOf(box);
      await expectRecipesOrMessage(text);
      await Promise.all([readServers(host), checkMachine(host), makeReport(host), exportSetup(host)]);
      expect((await perform(box, adding([agent], ACME))).states, text).toEqual({ [agent]: 'applied' });
      await perform(box, { kind: 'remove', name: ACME.name });
      expect(box.read(FILES[agent])).toBe(text);
      for (const task of [
        { kind: 'copy', name: 'odd', agents: ['gemini-cli'] },
        switching('odd', false),
        { kind: 'remove', name: 'odd' },
      ])
        await perform(box, task).catch((error) => expect(error, `${text}${error.stack}`).toBeInstanceOf(UsageError));
    }
  },
);

test.each(['$schema', 'version'])('a pasted map in %s gives recipes or a message', (key) =>
  expectRecipesOrMessage(JSON.stringify({ [key]: MAP, servers: { odd: ENTRIES[0] } })),
);
