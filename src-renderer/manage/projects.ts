// A server's switch for each project. It stands for all the agents in which Patchbay can switch it there.
import type { AgentScope, ServerInProject, ServerView } from '../../src-preload/contract.ts';

type Pending = Readonly<Record<string, boolean>>;

/** Among the page's pending switches. */
export function projectKey({ id }: ServerInProject): string {
  return `project ${id}`;
}

export function wasOnIn({ agents }: ServerInProject): boolean {
  return agents.some(({ isOn }) => isOn);
}

/** Whether the project has an entry of its own, or has the server off in some agent. */
export function isSpecial({ agents }: ServerInProject): boolean {
  return agents.some(({ isOn, isOwn }) => isOwn || !isOn);
}

/** A project that has the server off in only some agents can be switched either way. */
export function isChangedIn(project: ServerInProject, pending: Pending): boolean {
  const wanted = pending[projectKey(project)];
  return wanted !== undefined && project.agents.some(({ isOn }) => isOn !== wanted);
}

export function changedProjects({ inProjects }: ServerView, pending: Pending): ServerInProject[] {
  return inProjects?.projects.filter((project) => isChangedIn(project, pending)) ?? [];
}

export function projectSwitches(server: ServerView, pending: Pending): (AgentScope & { isOn: boolean })[] {
  return changedProjects(server, pending).flatMap((project) =>
    project.agents
      .filter(({ isOn }) => isOn !== pending[projectKey(project)])
      .map(({ agent, isOn }) => ({ agent, scope: 'project' as const, projectId: project.id, isOn: !isOn })),
  );
}
