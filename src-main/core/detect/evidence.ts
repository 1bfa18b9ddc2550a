// Evidence of an agent's application, extensions and state, found without running anything.
import type { AgentDefinition, AppRule } from '../catalog/definition.ts';
import type { Extension } from '../catalog/editors.ts';
import { errorCode, pathsOf, quietly, type ReadHost, readText } from '../host/host.ts';
import { findPaths, isPlatformVariable, type PathSpec, type ResolvedPath, resolvePath } from '../host/path-template.ts';
import type { Problem } from '../problem.ts';
import type { Evidence } from './detection.ts';

export interface DiskEvidence {
  evidence: Evidence[];
  problems: Problem[];
  searched: string[];
}

const MAX_METADATA_BYTES = 1 << 20;

async function appEvidence(host: ReadHost, rule: AppRule, path: string): Promise<Evidence[]> {
  if (rule.isExtension) return [{ heuristic: 'extension', path }];
  const file = host.platform === 'darwin' ? 'Contents/Info.plist' : 'resources/app/package.json';
  const text = (await quietly(readText(host, pathsOf(host).join(path, file), MAX_METADATA_BYTES))) ?? '';
  const plistValue = (key: string): string | undefined =>
    new RegExp(`<key>${key}</key>\\s*<string>([^<]*)</string>`).exec(text)?.[1];
  // A binary or unreadable plist gives no id, and cannot rule the app out.
  const bundleId = plistValue('CFBundleIdentifier');
  if (rule.bundleId && bundleId && bundleId !== rule.bundleId) return [];
  const stated = plistValue('CFBundleShortVersionString') ?? /"version"\s*:\s*"([^"]*)"/.exec(text)?.[1];
  return [{ heuristic: 'app-dir', path, version: stated && /^\d[\w.-]{0,40}$/.test(stated) ? stated : undefined }];
}

function stateEvidence({ variable }: ResolvedPath, path: string): Evidence[] {
  if (variable === undefined) return [{ heuristic: 'config-dir', path }];
  return [{ heuristic: isPlatformVariable(variable) ? 'env-config-dir' : 'provider-root', path, variable }];
}

export function cannotInspect(path: string, code: string): Problem {
  const cause = code === 'ELOOP' ? 'a symbolic link in the path points to itself' : code;
  return {
    code: 'inspect-failed',
    message: `${path} could not be inspected (${cause}).`,
    hint: 'Check the permissions and links of that path, then scan again.',
    path,
  };
}

export async function findDiskEvidence(
  host: ReadHost,
  agent: AgentDefinition,
  installedExtensions: readonly Extension[],
): Promise<DiskEvidence> {
  const seen = new Set<string>();
  const nothing: DiskEvidence = { evidence: [], problems: [], searched: [] };

  async function look(
    spec: PathSpec,
    label: (resolved: ResolvedPath, path: string) => Evidence[] | Promise<Evidence[]>,
  ): Promise<DiskEvidence> {
    const resolved = resolvePath(host, spec, agent);
    if (!resolved || seen.has(resolved.path)) return nothing;
    seen.add(resolved.path);
    try {
      const paths = await findPaths(host, resolved.path);
      const evidence = (await Promise.all(paths.map((path) => label(resolved, path)))).flat();
      return { ...nothing, evidence, searched: evidence.length > 0 ? [] : [resolved.path] };
    } catch (error) {
      return { ...nothing, problems: [cannotInspect(resolved.path, errorCode(error))] };
    }
  }

  function extension(id: string): DiskEvidence {
    const evidence = installedExtensions
      .filter((installed) => installed.id === id.toLowerCase())
      .map(({ path, version }): Evidence => ({ heuristic: 'extension', path, version }));
    return { ...nothing, evidence, searched: evidence.length > 0 ? [] : [`the editor extension ${id}`] };
  }

  const results = await Promise.all([
    ...(agent.apps ?? []).map((rule) => look(rule.path, (_, path) => appEvidence(host, rule, path))),
    ...(agent.extensions ?? []).map(extension),
    ...(agent.state ?? []).map((spec) => look(spec, stateEvidence)),
  ]);
  return {
    evidence: results.flatMap((result) => result.evidence),
    problems: results.flatMap((result) => result.problems),
    searched: results.flatMap((result) => result.searched),
  };
}
