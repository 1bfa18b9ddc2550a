// Made-up overviews for the screens' tests.
import { screen, within } from '@testing-library/react';
import { showScreen } from './fake-bridge.tsx';

const agent = (id: string, name: string) => ({
  id,
  name,
  status: 'runnable',
  detectedBy: 'binary',
  evidence: [{ heuristic: 'binary', path: `~/bin/${id}`, onPath: true }],
  auth: { state: 'logged-in', source: 'credential-file', path: '~/login' },
  problems: [],
  searched: [],
});

export const AGENTS = [agent('cursor', 'Cursor'), agent('zed', 'Zed')];

export const entry = (name: string, agent = 'cursor', more = {}) => ({
  id: `${name} in ${agent}`,
  name,
  agent,
  scope: 'user',
  path: `~/${agent}.json`,
  transport: 'stdio',
  launch: `run ${name}`,
  settings: [],
  marks: [],
  ...more,
});

/** At 10:42 today. */
export const tested = ({ name, agent, path, launch }, state = 'working', more = {}) => {
  const time = new Date(new Date().setHours(10, 42)).toISOString();
  return { name, agent, path, launch, state, time, warnings: [], ...more };
};

/** Without a name, it is about the whole file. */
export const finding = (code: string, { name, agent, path }, more = {}) => ({
  id: `${code} of ${name} in ${agent}`,
  severity: 'error',
  code,
  message: `It has ${code}.`,
  hint: 'See to it.',
  server: name,
  agent,
  path,
  ...more,
});

let readings = 0;

export const overviewOf = (parts = {}) => ({
  time: new Date(readings++).toISOString(),
  patchbay: '1.0.0',
  platform: 'linux',
  agents: AGENTS,
  files: [],
  servers: [],
  tests: [],
  findings: [],
  ...parts,
});

/** Opens This computer, and takes `actions` from there. `edit` stands for a change to the files. */
export async function showComputer(parts, answers = {}, actions = []) {
  let now = overviewOf(parts);
  let shown = now;
  const bridge = await showScreen([{ type: 'open-tool', tool: 'computer' }, ...actions], {
    overview: () => {
      shown = now;
      return now;
    },
    hasChanged: () => shown !== now,
    server: ({ name }) => {
      const entries = shown.servers.filter((own) => own.name === name);
      return {
        name,
        entries,
        mainId: entries[0]?.id,
        named: [],
        keys: [],
        unreadable: [],
        possibleAgents: [],
        data: [],
        ...shown.detail,
      };
    },
    unused: [],
    plan: () => new Promise(() => {}),
    ...answers,
  });
  const edit = (next) => {
    now = overviewOf(next);
  };
  return { ...bridge, edit };
}

export const row = (name: string | RegExp, scope = screen) => scope.findByRole('listitem', { name }, { timeout: 5000 });
export const inRow = async (name: string | RegExp) => within(await row(name));
