// The screens without Electron: `window.patchbay` gives the answers that a test has chosen.
import { act, render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { StrictMode } from 'react';
import type { Given, Method, News, Problem, Reply, Session } from '../../src-preload/contract.ts';
import type { FlowAction } from '../../src-renderer/flow/reducer.ts';
import { createFlowStore, FlowContext } from '../../src-renderer/flow/store.ts';
import type { SetupProps } from '../../src-renderer/setup-props.ts';
import { Frame } from '../../src-renderer/shell/shell.tsx';
import { Providers } from '../../src-renderer/state/providers.tsx';
import { useSessionQuery } from '../../src-renderer/state/queries.ts';

/** For each request its answer, or a function that gives one. */
type Answers = { [M in Method]?: Reply<M> | ((given: Given<M>) => Reply<M> | Promise<Reply<M>>) };

export const SESSION: Session = {
  scopes: ['user', 'project'],
  tools: true,
  start: 'wizard',
  hasOpenedFile: false,
  versionProbe: true,
  configurableAgents: [],
  statusCommands: [],
};

/** What every screen asks for. */
const USUAL: Answers = {
  session: SESSION,
  firstOverview: undefined,
  scan: { agents: [], running: false },
  installed: { agents: [] },
  projects: [],
  skills: [],
  hasKeyToMove: false,
  historyPart: { changes: 0, backups: 0 },
  search: null,
  searchContext: { site: 'registry.example', isOfficial: true, inUse: [] },
  rememberView: undefined,
  noteUnsaved: undefined,
  cancelWork: undefined,
  cancelTests: undefined,
  currentSignIn: { hasPage: false },
};

/** An answer that is a problem. */
export const failing = (problem: Problem) => () => Promise.reject(problem);

/** A request that has no answer is printed, which fails the test. */
export function fakeBridge(chosen: Answers = {}) {
  const answers = { ...USUAL, ...chosen };
  const calls: [Method, unknown][] = [];
  const listeners = new Set<{ name: string; listener(news: unknown): void }>();

  function listen(name, listener) {
    const own = { name, listener };
    listeners.add(own);
    return () => listeners.delete(own);
  }
  async function answer(method: Method, given: unknown) {
    calls.push([method, given]);
    if (!(method in answers)) console.error(`The test has no answer to ${method}.`);
    try {
      const own = answers[method];
      return { ok: true, value: typeof own === 'function' ? await own(given) : own };
    } catch (problem) {
      if (problem instanceof Error) console.error(problem);
      return { ok: false, problem };
    }
  }

  window.patchbay = new Proxy({}, { get: (_, name) => (name === 'listen' ? listen : (given) => answer(name, given)) });
  return {
    /** What each request of this name was given, oldest first. */
    sent: (method: Method) => calls.filter(([name]) => name === method).map(([, given]) => given),
    tell: <N extends keyof News>(name: N, news: News[N]) =>
      act(() => {
        for (const own of listeners) if (own.name === name) own.listener(news);
      }),
  };
}

function Loaded({ children }) {
  return useSessionQuery().data && children;
}

/** Shows the screen that `actions` lead to. */
export async function showScreen(actions: FlowAction[], answers: Answers = {}, props: SetupProps = {}) {
  const bridge = fakeBridge(answers);
  const store = createFlowStore(answers.session ?? SESSION);
  for (const action of actions) store.getState().dispatch(action);
  render(
    <StrictMode>
      <Providers props={props}>
        <FlowContext.Provider value={store}>
          <Loaded>
            <Frame />
          </Loaded>
        </FlowContext.Provider>
      </Providers>
    </StrictMode>,
  );
  await screen.findByRole('heading', { level: 1 });
  return bridge;
}

export const title = () => screen.getByRole('heading', { level: 1 });
export const press = async (name: string | RegExp, scope = screen) =>
  userEvent.click(await scope.findByRole('button', { name }));
