import { RECORDER, testStartsServers } from './starts-servers.ts';

const PORT = 47_800;
const model = { id: 'stand-in', name: 'Stand-in', context_window: 100_000, default_max_tokens: 1000 };
const provider = {
  type: 'openai-compat',
  base_url: `http://127.0.0.1:${PORT}/v1`,
  api_key: 'made-up',
  models: [model],
};
const settings = { options: { disable_provider_auto_update: true }, providers: { 'stand-in': provider } };

testStartsServers({
  id: 'crush',
  files: { '.config/crush/crush.json': JSON.stringify(settings, null, 2) },
  // The catalog follows later versions, which read a value as a shell does. This one has no way to escape `$`.
  ignoresEscapes: true,
  command: (prefix, log) => [
    ...[process.execPath, RECORDER, log, 'listen', String(PORT)],
    // Crush asks no shell for its PATH. It has the login shell's because a terminal starts it from one.
    ...['/bin/bash', '--login', '-c', 'exec "$0" run hi', `${prefix}/bin/crush`],
  ],
});
