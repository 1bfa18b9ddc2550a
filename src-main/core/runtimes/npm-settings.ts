// Reads the user's npm settings from the environment and .npmrc.
import { pathsOf, quietly, type ReadHost, readText, variable } from '../host/host.ts';

const MAX_NPMRC_BYTES = 1 << 20;

export async function readNpmSettings(host: ReadHost): Promise<(key: string) => string | undefined> {
  const npmrc = (await quietly(readText(host, pathsOf(host).join(host.home, '.npmrc'), MAX_NPMRC_BYTES))) ?? '';
  const lines = [...npmrc.matchAll(/^\s*([^\s;#=]+)\s*=\s*"?([^"\s;#][^"\r\n;#]*)/gm)];
  const settings = new Map(lines.map(([, key, value]) => [key, value?.trim()]));
  return (key) =>
    variable(host, `npm_config_${key}`) ?? variable(host, `NPM_CONFIG_${key.toUpperCase()}`) ?? settings.get(key);
}
