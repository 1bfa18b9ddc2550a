import { expect, test } from 'vitest';
import { answered, local, recipesIn, remote, serverOf } from '../../../e2e/support/recipes.ts';

const entry = (more: object) => JSON.stringify({ name: 'com.example/acme', version: '1.0.0', ...more });

test('an npm package, whose inputs become the form', async () => {
  const [recipe] = await recipesIn(
    entry({
      packages: [
        {
          registryType: 'npm',
          identifier: 'acme-mcp',
          version: '1.2.0',
          transport: { type: 'stdio' },
          runtimeArguments: [{ type: 'positional', value: '-y' }],
          packageArguments: [
            { type: 'positional', valueHint: 'dir', isRequired: true },
            { type: 'named', name: '--mode', choices: ['a', 'b'] },
            { type: 'named', name: '--debug', format: 'boolean' },
          ],
          environmentVariables: [
            { name: 'KEY', isSecret: true, isRequired: true },
            { name: 'PROXY' },
            { name: 'FIXED', value: '{a,b} $x' },
          ],
        },
      ],
    }),
  );
  expect(recipe.inputs.map(({ id, type, required }) => [id, type, required]).sort()).toEqual([
    ['KEY', 'secret', true],
    ['PROXY', 'text', false],
    ['debug', 'boolean', false],
    ['dir', 'text', true],
    ['mode', 'choice', false],
  ]);
  const env = { KEY: 'k', FIXED: '{a,b} $x' };
  expect(serverOf(recipe, { KEY: 'k', dir: '/n', debug: false })).toEqual(
    local('acme', 'npx', ['-y', 'acme-mcp@1.2.0', '/n'], env),
  );
  expect(serverOf(recipe, { KEY: 'k', dir: '/n', mode: 'b', debug: true }).args.slice(3)).toEqual([
    '--mode=b',
    '--debug',
  ]);
});

test('an image in the older spelling, and a remote with nested variables', async () => {
  const [image, web] = await recipesIn(
    entry({
      packages: [
        {
          registry_type: 'oci',
          identifier: 'acme/mcp',
          version: '2',
          environment_variables: [{ name: 'A', is_required: true }, { name: 'B' }],
        },
      ],
      remotes: [
        {
          type: 'streamable-http',
          url: 'https://{tenant}.example.com/mcp',
          variables: { tenant: {} },
          headers: [{ name: 'Authorization', value: 'Bearer {token}', variables: { token: { isSecret: true } } }],
        },
      ],
    }),
  );
  expect(serverOf(image, { A: '1' })).toEqual(
    local('acme', 'docker', ['run', '-i', '--rm', '-e', 'A', 'acme/mcp:2'], { A: '1' }),
  );
  expect(web.inputs.find(({ id }) => id === 'token').type).toBe('secret');
  expect(serverOf(web, { tenant: 't', token: 'k' })).toEqual(
    remote('acme', 'https://t.example.com/mcp', { Authorization: 'Bearer k' }),
  );
});

const npm = (more: object) => entry({ packages: [{ registryType: 'npm', identifier: 'acme-mcp', ...more }] });

test('a switch with no default stays unset until it is answered', async () => {
  const text = npm({ environmentVariables: [{ name: 'GUARD', format: 'boolean' }] });
  expect([(await answered(text)).env, (await answered(text, 'no')).env]).toEqual([{}, { GUARD: 'false' }]);
});

test('“required” counts as “isRequired”, and a path that is said to be a folder takes one', async () => {
  const text = npm({ environmentVariables: [{ name: 'DATA_DIR', format: 'filepath', required: true }] });
  expect(await answered(text)).toEqual({ DATA_DIR: { message: 'This is required.' } });
  expect((await answered(text, '~/notes')).env).toEqual({ DATA_DIR: '/home/sam/notes' });
});

test('a command that is spelled out whole is not written twice, and its secret stays a variable', async () => {
  const runtimeArguments = [
    { type: 'positional', value: 'run' },
    { type: 'named', name: '-e', description: 'Sets a variable' },
    { type: 'positional', value: 'ACME_TOKEN' },
    { type: 'positional', value: 'images.test/acme/mcp:1' },
  ];
  const item = {
    registryType: 'docker',
    identifier: 'acme/mcp:1',
    runtimeArguments,
    environmentVariables: [{ name: 'ACME_TOKEN' }],
  };
  expect((await recipesIn(npm(item)))[0].inputs).toMatchObject([{ type: 'secret' }]);
  expect(await answered(npm(item), 'k')).toEqual(
    local('acme', 'docker', ['run', '-i', '--rm', '-e', 'ACME_TOKEN', 'acme/mcp:1'], { ACME_TOKEN: 'k' }),
  );
});

test('an argument that names the package’s own variable gets its answer, or is left out', async () => {
  const packageArguments = [{ type: 'named', name: '--dir', value: '${ACME_DIR}' }];
  const text = npm({ packageArguments, environmentVariables: [{ name: 'ACME_DIR' }] });
  expect([(await answered(text)).args.slice(2), (await answered(text, '/a')).args.slice(2)]).toEqual([
    [],
    ['--dir=/a'],
  ]);
});

test('a flag that is on by default can be turned off', async () => {
  const text = npm({ packageArguments: [{ type: 'named', name: '--guard', format: 'boolean', default: 'true' }] });
  expect([(await answered(text)).args[2], (await answered(text, 'false')).args[2]]).toEqual([
    '--guard',
    '--guard=false',
  ]);
});

test('a server’s flags that are listed as the runner’s go after the package, with a word', async () => {
  const runtimeArguments = [
    { type: 'named', name: '--node-options', value: '--x' },
    { type: 'named', name: '--read-only', format: 'boolean' },
  ];
  const [recipe] = await recipesIn(npm({ runtimeArguments }));
  expect(serverOf(recipe, { read_only: true }).args).toEqual(['-y', '--node-options=--x', 'acme-mcp', '--read-only']);
  expect(recipe.warnings).toMatchObject([{ code: 'text-mended' }]);
});

test.each([
  [{ registryBaseUrl: 'https://packages.test' }, ['-y', '--registry', 'https://packages.test', 'acme-mcp']],
  [
    { registryType: 'nuget', version: '1.10', packageArguments: [{ value: 'go' }] },
    ['--yes', 'acme-mcp@1.10', '--', 'go'],
  ],
  [{ registryType: 'oci', identifier: 'images.test/a:${VERSION}' }, ['run', '-i', '--rm', 'images.test/a']],
  [
    { registryType: 'oci', registryBaseUrl: 'https://images.test', version: '2' },
    ['run', '-i', '--rm', 'images.test/acme-mcp:2'],
  ],
])('the package %j', async (item, args) => expect((await answered(npm(item))).args).toEqual(args));

test('a placeholder in a fixed value or a default is asked for', async () => {
  const headers = [
    { name: 'Authorization', value: 'Bearer {api_key}' },
    { name: 'X-Team', default: 'YOUR_TEAM', isRequired: true },
  ];
  const text = entry({ remotes: [{ url: 'https://a.test/mcp', headers }] });
  expect(Object.keys(await answered(text))).toHaveLength(2);
  expect((await answered(text, 'k', 'blue')).headers).toEqual({ Authorization: 'Bearer k', 'X-Team': 'blue' });
});

test.each([{ placeholder: '8080' }, { isSecret: true }, { isRepeated: true }])(
  'an optional flag with only %j takes a value, and is left out without one',
  async (more) => {
    const text = npm({ packageArguments: [{ type: 'named', name: '--with', ...more }] });
    expect((await answered(text)).args.slice(2)).toEqual([]);
    expect((await answered(text, 'a')).args.slice(2)).toEqual(['--with=a']);
  },
);

test('a bare flag is written, unless it is said to be optional', async () => {
  const packageArguments = [
    { type: 'named', name: '--stdio' },
    { type: 'named', name: '--allow-write', isRequired: false },
  ];
  const text = npm({ packageArguments });
  expect((await answered(text)).args.slice(2)).toEqual(['--stdio']);
  expect((await answered(text, 'yes')).args.slice(2)).toEqual(['--stdio', '--allow-write']);
});

test('a flag that is listed twice is asked for twice', async () => {
  const tag = { type: 'named', name: '--tag', description: 'A tag' };
  const text = npm({ packageArguments: [tag, tag] });
  expect((await answered(text, 'a', 'b')).args.slice(2)).toEqual(['--tag=a', '--tag=b']);
});

test('variables of one name share an answer only when they are described alike', async () => {
  const mount = (target: string, description: string) => ({
    type: 'named',
    name: '--mount',
    value: `{source}:${target}`,
    variables: { source: { description } },
  });
  const text = npm({ packageArguments: [mount('in', 'Input'), mount('out', 'Output'), mount('copy', 'Input')] });
  expect((await answered(text, 'a', 'b')).args.slice(2)).toEqual(['--mount=a:in', '--mount=b:out', '--mount=a:copy']);
});

test.each([
  { packageArguments: [{ value: '--' }, { value: 'go' }] },
  { runtimeArguments: [{ value: '--' }], packageArguments: [{ value: 'go' }] },
  { runtimeArguments: [{ value: 'acme-mcp' }, { value: '--' }, { value: 'go' }] },
])('dnx gets one “--”, after the package: %j', async (item) => {
  expect((await answered(npm({ registryType: 'nuget', ...item }))).args).toEqual(['--yes', 'acme-mcp', '--', 'go']);
});

test.each([
  ['npm', 'https://registry.npmjs.org/', ['-y']],
  ['pypi', 'https://pypi.org', []],
  ['nuget', 'https://api.nuget.org/v3/index.json', ['--yes']],
  ['oci', 'https://docker.io', ['run', '-i', '--rm']],
  ['pypi', 'https://test.pypi.org', ['--default-index', 'https://test.pypi.org/simple']],
  ['pypi', 'https://packages.test/team/simple/', ['--default-index', 'https://packages.test/team/simple/']],
  ['nuget', 'https://packages.test/index.json', ['--yes', '--source', 'https://packages.test/index.json']],
])('the %s registry %s', async (registryType, registryBaseUrl, start) => {
  expect((await answered(npm({ registryType, registryBaseUrl }))).args).toEqual([...start, 'acme-mcp']);
});

test.each(['$VERSION', '{{VERSION}}', 'v${version}'])('the version %s is left out, with a warning', async (version) => {
  const [recipe] = await recipesIn(npm({ version }));
  expect(serverOf(recipe).args).toEqual(['-y', 'acme-mcp']);
  expect(recipe.warnings).toMatchObject([{ code: 'text-mended' }]);
});
