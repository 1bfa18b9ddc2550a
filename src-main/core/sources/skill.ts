// A skill: a folder with a SKILL.md, as the Agent Skills specification describes it.
import { parseDocument } from 'yaml';
import { isMap } from '../formats/data.ts';
import { pathsOf, type ReadHost } from '../host/host.ts';
import { KEY_FILE, readTree, type TreeFile } from '../host/read-tree.ts';
import { type Failure, fail, type Outcome, succeed } from '../problem.ts';
import { SKILL_FILE, SKILL_NAME, type Skill } from '../servers/skill.ts';

const LIMITS = { mostFiles: 500, maxBytes: 10 << 20 };
const LONGEST_DESCRIPTION = 1024;
const LONGEST_FRONT_MATTER = 64 << 10;

function invalid(folder: string, what: string, hint = 'Its publisher needs to correct it.'): Failure {
  return fail('invalid-skill', `The skill in ${folder} ${what}.`, hint, { path: folder });
}

function yamlOf(text: string): unknown {
  const document = parseDocument(text, { schema: 'failsafe', logLevel: 'silent' });
  try {
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    // The YAML has an undefined alias, or too many aliases.
    return undefined;
  }
}

/** Real descriptions contain unquoted colons. YAML forbids that, but agents accept it. */
function withColonsQuoted(text: string): string {
  return text.replace(/^([\w-]+:) +([^"'|>[{\s].*:(?: .*)?)$/gm, (_, key, value) => `${key} ${JSON.stringify(value)}`);
}

function readFrontMatter(folder: string, { bytes }: TreeFile): Outcome<Record<string, unknown>> {
  const text = Buffer.from(bytes).toString().replaceAll('\r\n', '\n');
  // The file is copied as it is, and not every agent reads past a byte order mark.
  if (text.startsWith('\ufeff') || /[\0\ufffd]/.test(text))
    return invalid(
      folder,
      `has a ${SKILL_FILE} that is not plain UTF-8`,
      'Save it as UTF-8 without a byte order mark.',
    );
  const [, source] = /^--- *\n(.*?)\n--- *(?:\n|$)/s.exec(text.slice(0, LONGEST_FRONT_MATTER)) ?? [];
  const data = source === undefined ? undefined : (yamlOf(source) ?? yamlOf(withColonsQuoted(source)));
  if (isMap(data)) return succeed(data);
  return invalid(folder, `needs a name and a description between two lines of --- at the top of its ${SKILL_FILE}`);
}

/** `within` is the folder that the skill's symlinks may point into. By default, the skill's own folder. */
export async function readSkill(host: ReadHost, folder: string, within?: string): Promise<Outcome<Skill>> {
  const files = await readTree(host, folder, { ...LIMITS, within });
  if (!files.ok) return files;
  const main = files.value.find(({ name }) => name === SKILL_FILE);
  if (!main) return invalid(folder, `has no ${SKILL_FILE}`);
  const fields = readFrontMatter(folder, main);
  if (!fields.ok) return fields;
  const { name, description, 'allowed-tools': tools } = fields.value;
  if (typeof name !== 'string' || !SKILL_NAME.test(name))
    return invalid(folder, 'needs a name of up to 64 lower-case letters, digits and single hyphens');
  if (name !== pathsOf(host).basename(folder)) return invalid(folder, `is named ${name}, and its folder must be too`);
  if (typeof description !== 'string' || description.trim() === '' || description.length > LONGEST_DESCRIPTION)
    return invalid(folder, `needs a description of up to ${LONGEST_DESCRIPTION} characters`);
  const allowedTools = [tools ?? []].flat().join(' ') || undefined;
  const keyFiles = files.value.map((file) => file.name).filter((own) => KEY_FILE.test(own));
  const shipped = files.value.filter((file) => !keyFiles.includes(file.name));
  return succeed({ name, description: description.trim(), allowedTools, folder, files: shipped, keyFiles });
}

/** Fails on the first skill that is invalid. */
export async function readSkills(host: ReadHost, folders: readonly string[]): Promise<Outcome<Skill[]>> {
  const skills: Skill[] = [];
  for (const folder of folders) {
    const skill = await readSkill(host, pathsOf(host).resolve(host.cwd, folder));
    if (!skill.ok) return skill;
    if (skills.some(({ name }) => name === skill.value.name)) return invalid(folder, 'has the name of another one');
    skills.push(skill.value);
  }
  return succeed(skills);
}
