import { render, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { fakeBridge, press, SESSION } from '../e2e/support/fake-bridge.tsx';
import { AGENTS, entry, overviewOf } from '../e2e/support/overviews.tsx';
import { Setup } from './setup.tsx';

const mount = () => within(render(<Setup />).container.firstElementChild.shadowRoot.firstElementChild);

test('two mounts in one page keep their own choices', async () => {
  fakeBridge();
  const [first, second] = [mount(), mount()];
  await userEvent.type(await first.findByRole('textbox'), 'npx notes');
  expect(await second.findByRole('textbox')).toHaveValue('');
  await press('Fill in a form instead', second);
  expect(second.getByRole('heading', { level: 1 })).toHaveTextContent('Describe the server');
  expect(first.getByRole('textbox')).toHaveValue('npx notes');
});

test('This computer is drawn whole from the two first answers, and the scan follows', async () => {
  const bridge = fakeBridge({
    session: { ...SESSION, start: 'home', configurableAgents: ['zed'] },
    firstOverview: overviewOf({ servers: [entry('notes')] }),
    scan: () => new Promise(() => undefined),
    hasChanged: false,
    unused: [],
    versions: [],
  });
  const page = mount();
  await page.findByRole('listitem', { name: 'notes' });
  expect(page.getByRole('listitem', { name: 'Zed' })).toHaveTextContent('Give it all my servers');
  await expect.poll(() => bridge.sent('scan')).toHaveLength(1);
  expect(bridge.sent('overview')).toEqual([]);
});

test('the agents are shown while the first overview waits, as for a slow login shell', async () => {
  fakeBridge({
    session: { ...SESSION, start: 'home' },
    firstOverview: () => new Promise(() => undefined),
    scan: { agents: AGENTS, running: false },
  });
  expect(await mount().findByRole('listitem', { name: 'Zed' })).toBeInTheDocument();
});
