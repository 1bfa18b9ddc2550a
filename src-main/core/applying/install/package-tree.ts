// The exact versions that an install would bring, and where each comes from.
import type { PackageQuery } from '../../runtimes/install-job.ts';
import { CHOOSES_REGISTRY } from '../../runtimes/provision.ts';
import type { Release } from './osv.ts';

export interface TreePackage extends Release {
  /**
   * `mirror`: the user's default registry, when that is not the public one. `private`: a scope's own registry, one that
   * the server's command names, or a further index. `direct`: git, a file or an address.
   */
  source: 'public' | 'mirror' | 'private' | 'direct';
}

/** What a registry says of a release. What is absent is unknown. */
export interface ReleaseFacts {
  /** The publisher's message, which may be empty. */
  deprecated?: string;
  /** An ISO time. */
  published?: string;
}

export interface PackageTree {
  packages: TreePackage[];
  /** The version of the package that was asked for. */
  version?: string;
  /** The text from which the installer installs exactly these versions. */
  lock: string;
  readFacts?(signal: AbortSignal): Promise<ReleaseFacts>;
}

const PUBLIC_REGISTRY = /^(registry\.(npmjs\.(org|com)|yarnpkg\.com)|pypi\.(python\.)?org\/simple)$/;

/** Installers print an address with or without its login and its last slash. */
function placeOf(address: string): string {
  return address.toLowerCase().replace(/^\w+:\/\/([^/]*@)?|\/+$/g, '');
}

/** `usual` is the installer's default registry, and `job` has the server's own flags and variables. */
export function sourceOf(registry: string, usual: string | undefined, job?: PackageQuery): TreePackage['source'] {
  const place = placeOf(registry);
  if (PUBLIC_REGISTRY.test(place)) return 'public';
  const variables = Object.entries(job?.env ?? {}).filter(([name]) => CHOOSES_REGISTRY.test(name));
  const words = [...(job?.request.options ?? []), ...variables.map(([, value]) => value)];
  const isNamed = words.some((word) => word.split(/[\s=]/).map(placeOf).includes(place));
  return usual !== undefined && placeOf(usual) === place && !isNamed ? 'mirror' : 'private';
}
