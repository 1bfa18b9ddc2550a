import { screen, within } from '@testing-library/react';
import { expect, test } from 'vitest';
import { press, showScreen, title } from '../../e2e/support/fake-bridge.tsx';
import { entry, finding, overviewOf, row } from '../../e2e/support/overviews.tsx';

const OPEN = [{ type: 'open-tool', tool: 'reports' }];
const notes = entry('notes', 'zed', { settings: ['NOTES_KEY'] });
const findings = [finding('wrong-shape', notes, { fix: 'Correct it' }), finding('not-stdio', notes, { fix: 'Use -i' })];
const report = (label?: string) => ({ file: 'desk.json', overview: overviewOf({ label, servers: [notes], findings }) });

test('a report opens in the view of This computer, with nothing to change or start', async () => {
  await showScreen(OPEN, { openReport: report() });
  await press('Open reports…');
  expect(await row('notes')).toHaveTextContent('Has a problem');
  expect(title()).toHaveTextContent('Report: desk.json');
  expect(screen.queryByRole('button', { name: /Correct it|Repair|Test/ })).toBeNull();
  await press('notes');
  expect(screen.getByRole('region', { name: 'Settings' })).toHaveTextContent(/run notes.*NOTES_KEY/);
  const main = within(screen.getByRole('main'));
  expect(main.getAllByRole('button').map(({ textContent }) => textContent)).toEqual(['Report: desk.json']);
  expect(main.queryByRole('switch')).toBeNull();
});

test('the table narrows to one finding, and stays so after a report was read', async () => {
  const problems = [{ ...findings[0], subject: 'notes', computers: 1 }];
  const rows = [
    { index: 1, name: 'Ticket 7', problems: [0], agents: ['Zed'], servers: ['notes'] },
    { index: 0, name: 'Ticket 8', problems: [], agents: [], servers: [] },
  ];
  const openReport = { id: 'table', problems, rows, unreadable: [] };
  const bridge = await showScreen(OPEN, { openReport, reportInTable: report('Ticket 7') });
  await press('Open reports…');
  await press('Only these');
  await press('Ticket 7');
  expect(await screen.findByRole('heading', { name: 'Report: Ticket 7' })).toBeVisible();
  expect(bridge.sent('reportInTable')).toEqual([{ reportsId: 'table', index: 1 }]);
  await press('Back to Reports');
  expect(screen.getAllByRole('rowheader').map(({ textContent }) => textContent)).toEqual(['Ticket 7']);
});
