// For a door that was not started from a terminal.
export { readLoginEnvironment } from '../host/login-shell.ts';
