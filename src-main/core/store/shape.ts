// Stored files are checked by hand, because loading a schema library would slow every command that writes.
import { valueAt } from '../formats/data.ts';

export type Check = (value: unknown) => boolean;

export const isText: Check = (value) => typeof value === 'string';
export const isCount: Check = (value) => Number.isInteger(value);
export const isTime: Check = (value) => typeof value === 'string' && !Number.isNaN(Date.parse(value));

export function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

export function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

export function oneOf(...allowed: readonly unknown[]): Check {
  return (value) => allowed.includes(value);
}

export function shaped(fields: Record<string, Check>): Check {
  const checks = Object.entries(fields);
  return (value) => value !== undefined && checks.every(([key, check]) => check(valueAt(value, [key])));
}
