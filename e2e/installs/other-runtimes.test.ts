// Docker and .NET are not installed for anybody. What is missing is said plainly.
import { expect, test } from 'vitest';
import { everythingIn } from '../support/home.ts';
import { ADD, machine } from './machine.ts';

const TRY = [...ADD, '--install', '--test', '--'];

test.each([
  ['Docker is not installed', ['docker', 'run', '-i', 'acme/notes']],
  ['the .NET SDK is not installed', ['dnx', 'Acme.Notes', '--yes']],
])('%s', async (words, command) => {
  const { box, mirror, json } = await machine();
  const { problem } = (await json([...TRY, ...command], 1)).stopped;
  expect(problem).toMatchObject({ code: 'command-not-found', message: expect.stringContaining(words) });
  expect([mirror.requests, everythingIn(box)]).toEqual([[], []]);
});

test('Docker that is not running is told from Docker that is missing', async () => {
  const { box, json } = await machine();
  box.command('docker', 'echo "docker: Cannot connect to the Docker daemon. Is it running?" >&2; exit 125');
  expect((await json([...TRY, 'docker', 'run', '-i', 'acme/notes'], 1)).stopped.problem).toMatchObject({
    code: 'runtime-not-running',
    message: 'Docker is installed, but is not running.',
  });
});
