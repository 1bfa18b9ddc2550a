// Where agents read skills. The folders of Claude Code, Codex, Gemini CLI, OpenCode, Copilot CLI and Grok are those
// that the agents themselves listed. The others are from the agent table of `skills` 1.7.4 (vercel-labs/skills).
import type { PathSpec } from '../host/path-template.ts';

export interface SkillFolders {
  /** Where skills are written: `user` for all projects, and `project` for one. */
  user: PathSpec;
  project?: PathSpec;
  /** Other folders that the agent also reads. */
  alsoReads?: readonly PathSpec[];
}

/** Many agents read these folders, so one copy of a skill serves them all. */
export const SHARED_SKILLS = { user: '~/.agents/skills', project: '{project}/.agents/skills' } satisfies SkillFolders;

/** For an agent that has its own user folder, but reads the shared folder in a project. */
export function ownUserSkills(user: PathSpec): SkillFolders {
  return { ...SHARED_SKILLS, user };
}

/** `name` is the agent's folder in a project, such as `.kiro`. */
export function ownSkills(name: string, user: PathSpec = '{home}/skills'): SkillFolders {
  return { user, project: `{project}/${name}/skills` };
}
