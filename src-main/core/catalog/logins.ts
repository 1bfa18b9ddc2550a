// Readers for login formats that several agents share. They test secrets for presence only.
import { isMap, valueAt } from '../formats/data.ts';
import { jsonIn } from '../formats/json-in-text.ts';
import type { CredentialFile, LoginMethod, StatusCommand } from './definition.ts';

export function has(data: unknown, ...path: string[]): boolean {
  return Boolean(valueAt(data, path));
}

type LoginReader = NonNullable<CredentialFile['reader']>;

/** `{provider: {[kindKey]: kind, ...}}`. An empty map is what a fresh install has. */
export function providerMap(kindKey: string): LoginReader {
  return {
    read(data): LoginMethod | undefined {
      const providers = isMap(data) ? Object.values(data).filter(isMap) : [];
      if (providers.length === 0) return undefined;
      return providers.every((provider) => /^api/.test(JSON.stringify(provider[kindKey] ?? '').slice(1)))
        ? 'api-key'
        : 'account';
    },
    sample: { vendor: { [kindKey]: 'oauth', access: 'made-up' } },
  };
}

/** For a file that shows a login to an account by having one of `keys`. */
export function accountReader(sample: object, keys = Object.keys(sample)): LoginReader {
  return { read: (data) => (keys.some((key) => has(data, key)) ? 'account' : undefined), sample };
}

/** Google's OAuth file. A past expiry beside a refresh token is still a login. */
export const OAUTH_TOKENS = accountReader({ access_token: 'made-up', refresh_token: 'made-up', expiry_date: 1 }, [
  'access_token',
  'refresh_token',
]);

/** The `whoami` of Amazon Q, which Kiro kept. */
export function awsWhoami(command: string): StatusCommand {
  return {
    command,
    args: ['whoami', '--format', 'json'],
    sideEffects: ['May contact Amazon’s servers.'],
    read({ stdout }) {
      const answer = jsonIn(stdout);
      if (has(answer, 'accountType')) return 'account';
      return valueAt(answer, ['account']) === null ? 'logged-out' : undefined;
    },
    sample: { exitCode: 0, stdout: '{"accountType":"BuilderId","email":"made-up@example.com"}', stderr: '' },
  };
}
