import { render, within } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test } from 'vitest';
import { fakeBridge, press } from '../e2e/support/fake-bridge.tsx';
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
