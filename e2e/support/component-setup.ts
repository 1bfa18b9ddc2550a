// Runs before each file of component tests.
import '@testing-library/jest-dom/vitest';
import { format } from 'node:util';
import { cleanup } from '@testing-library/react';
import { afterEach, beforeEach, expect, vi } from 'vitest';
import { groupBy } from '../../src-main/core/group-by.ts';

// Electron has this, and Node.js 20 does not.
Map.groupBy ??= groupBy;

let printed: string[];

beforeEach(() => {
  printed = [];
  for (const level of ['log', 'info', 'warn', 'error'] as const)
    vi.spyOn(console, level).mockImplementation((...parts) => void printed.push(format(...parts)));
});

afterEach(() => {
  cleanup();
  vi.restoreAllMocks();
  expect(printed, 'what was printed to the console').toEqual([]);
});
