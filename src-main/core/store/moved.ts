// The ledger and history know files by their paths, and people rename their projects and their homes.
import type { ReadHost } from '../host/host.ts';
import { exists, isInside, pathsOf } from '../host/host.ts';
import type { Holding } from './holding.ts';
import type { Page } from './page.ts';

/** The same path in today's home, when it was in a home that has been renamed. */
async function inNewHome(host: ReadHost, path: string): Promise<string | undefined> {
  if (isInside(host, host.home, path) || (await exists(host, path))) return undefined;
  const { join, sep } = pathsOf(host);
  const steps = path.split(sep);
  for (let start = 2; start < steps.length; start++) {
    const candidate = join(host.home, ...steps.slice(start));
    if (await exists(host, candidate)) return candidate;
  }
  return undefined;
}

/** Gives a function that takes a path of the renamed home to today's. Undefined when this file has not moved. */
export async function findHomeMove(
  host: ReadHost,
  path: string,
  project: string | undefined,
): Promise<((old: string) => string) | undefined> {
  const anchor = project !== undefined && isInside(host, project, path) ? project : path;
  const moved = await inNewHome(host, anchor);
  if (moved === undefined) return undefined;
  const { join, relative } = pathsOf(host);
  const formerHome = anchor.slice(0, -relative(host.home, moved).length);
  return (old) => (isInside(host, formerHome, old) ? join(host.home, relative(formerHome, old)) : old);
}

export function movedHolding(holding: Holding, move: (old: string) => string): Holding {
  const { project, origin } = holding;
  return {
    ...holding,
    project: project && move(project),
    origin: origin && { ...origin, folders: origin.folders?.map(move) },
  };
}

/** A file that has a page of its own in the new home keeps that one. */
export async function withHomeMoved(host: ReadHost, page: Page, pages: readonly Page[]): Promise<Page> {
  const move = page.holdings[0] && (await findHomeMove(host, page.path, page.holdings[0].project));
  if (!move || pages.some(({ path }) => path === move(page.path))) return page;
  const holdings = page.holdings.map((holding) => movedHolding(holding, move));
  return { ...page, path: move(page.path), target: move(page.target), holdings };
}

/** An entry that the ledger keeps for a project whose folder is gone. */
export interface Stranded {
  page: Page;
  holding: Holding & { project: string };
}

export async function findStranded(host: ReadHost, { pages }: { pages: readonly Page[] }): Promise<Stranded[]> {
  const kept = pages.flatMap((page) =>
    page.holdings.flatMap(({ project, ...holding }) =>
      holding.aside && project !== undefined && isInside(host, project, page.path)
        ? [{ page, holding: { ...holding, project } }]
        : [],
    ),
  );
  const areThere = await Promise.all(kept.map(({ holding }) => exists(host, holding.project)));
  return kept.filter((_, index) => !areThere[index]);
}
