import { fireEvent, render, screen } from '@testing-library/react';
import { expect, test } from 'vitest';
import { DiffView } from './diff-view.tsx';

test('a long diff is drawn in parts, and says how many lines are left', () => {
  const hunk = (from: number) =>
    Array.from({ length: 260 }, (_, at) => ({
      kind: 'added',
      after: from + at,
      parts: [{ text: `line ${from + at}` }],
    }));
  const { container } = render(<DiffView path="mcp.json" diff={{ hunks: [hunk(0), hunk(1000)], notes: [] }} />);
  const lengths = () => [...container.querySelectorAll('tbody')].map(({ children }) => children.length);
  expect(lengths()).toEqual([260, 240]);
  const more = screen.getByText('Show more (20 left)');
  more.focus();
  fireEvent.click(more);
  expect(lengths()).toEqual([260, 260]);
  expect(screen.getByText('Show fewer')).toHaveFocus();
});
