import type { TreeFile } from '../host/read-tree.ts';

/** Instructions that are set up beside a server. */
export interface Skill {
  /** Also the name of its folder. */
  name: string;
  description: string;
  /** What it lets an agent do without asking. */
  allowedTools?: string;
  /** Where it was read from. */
  folder: string;
  files: readonly TreeFile[];
  /** The names of its files that hold keys, and are not copied. */
  keyFiles?: readonly string[];
}

/** An agent sees a skill only once this file is there. */
export const SKILL_FILE = 'SKILL.md';
export const SKILL_NAME = /^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/;
