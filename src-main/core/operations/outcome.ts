// How every operation reports what went wrong.
export { fail, type Outcome, orThrow, type Problem, succeed, UsageError } from '../problem.ts';
