// A recipe is servers whose inputs are not answered yet. A paste, a server.json, a bundle, a plugin and a setup.json
// each become one.

import type { Span } from '../formats/text.ts';
import { mapValues } from '../map-values.ts';
import type { Problem } from '../problem.ts';
import type { InputType, ParsedServer } from '../servers/any-form/parsed-server.ts';
import type { Bundle } from '../servers/bundle.ts';
import type { Limits } from '../servers/limits.ts';
import type { OAuthClient } from '../servers/sign-in-client.ts';
import type { Skill } from '../servers/skill.ts';
import type { Predecessor, WantedServer } from '../servers/wanted.ts';

/** How an answer is escaped so that it stays one value within the surrounding text. */
export type Escape = 'url' | 'json' | 'shell' | 'shell-single-quoted' | 'shell-double-quoted';

export type TemplatePart =
  | { kind: 'text'; text: string; fields?: readonly PastedField[] }
  /** A value that starts with a folder is a path, and gets this system's separators. */
  | { kind: 'folder'; text: string }
  /** A variable that the agent takes from its own environment. */
  | { kind: 'reference'; variable: string; fields?: readonly PastedField[] }
  | { kind: 'answer'; input: string; escape?: Escape };

/** One value of a server, as text and inputs. The value is left out when an input that it uses is blank. */
export type Template = readonly TemplatePart[];

/** Arguments that are written together or not at all. */
export interface ArgumentGroup {
  /** `isOn: false` matches a switch that was turned off, but not one that was left unanswered. */
  when?: { input: string; isOn: boolean };
  args: readonly Template[];
}

export type Templates = Readonly<Record<string, Template>>;

export interface ServerDetails {
  name: string;
  /** Only in these agents. */
  agents?: readonly string[];
  /** How long the server needs to start. */
  startSeconds?: number;
  limits?: Omit<Limits, 'folder' | 'oauth'>;
  /** The OAuth client that the publisher has registered. */
  oauth?: Omit<OAuthClient, 'clientId'> & { clientId: Template };
  /** The server's working folder. */
  folder?: Template;
  isOff?: boolean;
  /** In a recipe that joins several: why this one cannot be set up. */
  obstacle?: Problem;
  /** Variables that the server itself expands where its arguments name them. */
  ownVariables?: readonly string[];
  dataFolder?: WantedServer['dataFolder'];
  /** The server's own files, where a plugin brings it as a bundle. */
  bundle?: Bundle;
  verify?: WantedServer['verify'];
  /** Entries of earlier versions to take over. `form` says where the answers are in such an entry. */
  formerly?: readonly (Predecessor & { form?: RecipeServer })[];
}

export type RecipeServer = ServerDetails &
  (
    | { transport: 'stdio'; command: Template; args: readonly ArgumentGroup[]; env: Templates }
    /** `query` has the parameters that may be left out, each as `name=value`. */
    | { transport: 'http' | 'sse'; url: Template; query: readonly Template[]; headers: Templates }
  );

export interface Input {
  id: string;
  label: string;
  type: InputType;
  required: boolean;
  help?: string;
  choices?: { value: string; label: string }[];
  /** A boolean input with no default stays unset until it is answered. */
  default?: string | boolean;
  /** The answer has one value on each line. */
  isMultiple?: boolean;
  /** The server may create this file or folder itself. */
  mayBeNew?: boolean;
  min?: number;
  max?: number;
  /** A regular expression for the whole answer, and the message for an answer that does not match. */
  pattern?: { source: string; message: string };
  /** The web page where the user can get the answer. */
  link?: string;
  /** Only the name suggests a secret, so the command line still accepts the answer as an argument. */
  isSecretByName?: boolean;
  /** The environment variable that the command line reads the answer from. */
  variable?: string;
  /** Set when the input comes from a placeholder in pasted text. */
  found?: FoundPlaceholder;
  pasted?: PastedValue;
}

/** A value that is written as it was pasted unless the user changes it. The span is in the text of its part. */
export interface PastedValue extends Span {
  /** Its variable, header or flag, or else its position. */
  name: string;
  text: string;
  /** `text`, masked if it may be secret. */
  shown: string;
  isKey: boolean;
  /** The `Bearer ` or the like before it. */
  scheme?: string;
  escape?: Escape;
  /** What goes when it is cleared: the whole value, that and the flag before it, or a parameter of an address. */
  removes?: 'value' | 'flag' | 'parameter';
  /** Set when it is a reference. */
  variable?: string;
  /** It is a reference together with all the text after it. */
  takesRest?: boolean;
}

/** Unlike a recipe's `inputs`, these are not questions: they stay in the text, and do not count towards any limit. */
export type PastedField = Input & { pasted: PastedValue };

export interface FoundPlaceholder {
  /** The placeholder's text, which stays if the input gets no answer. */
  text: string;
  /** Where the placeholder is, as a phrase for messages. */
  place: string;
  /** `editor-variable`: one that some editors expand. `unset-variable`: a reference to a key that is not set. */
  kind: 'example' | 'editor-variable' | 'unset-variable';
  variable?: string;
}

export interface Product {
  name: string;
  description?: string;
  /** The path of a PNG or SVG file. */
  icon?: string;
  accent?: string;
  support?: string;
  /** A semantic version. A source's version of another form is left out. */
  version?: string;
  /** The address that names the newest version. */
  updates?: string;
}

export interface Recipe {
  origin: 'paste' | 'registry' | 'manifest' | 'bundle' | 'plugin' | 'host';
  /** The recipe's id in the ledger. */
  id?: string;
  /** The user typed the server's name. */
  isNamedByUser?: boolean;

  /** Empty only for a plugin that has nothing but skills. */
  servers: readonly RecipeServer[];
  skills?: readonly Skill[];
  inputs: readonly Input[];
  /** What parsing left out or changed, and why the recipe may not work. */
  warnings: readonly Problem[];
  product?: Product;
  /** The address takes no key, and the user signs in through the browser. */
  signsIn?: boolean;
  /** The other names under which the user has this server already. */
  copyOf?: string[];
  /** The agents and scopes that the recipe allows. By default, all. */
  agents?: readonly string[];
  scopes?: readonly ('user' | 'project')[];
  /** Its publisher asks for its keys to go into the keychain. */
  keychain?: boolean;
  /** Values to mask, besides the answers to secret inputs. */
  secrets?: readonly string[];
  /** Why the recipe cannot be set up on this computer, whatever the answers. */
  obstacle?: Problem;
  /** The folder that the recipe was read from, if its servers may refer to files in it. */
  folder?: string;
  /** The files and folders in it that only other systems need. */
  otherSystemsPaths?: readonly string[];
  bundle?: Bundle;
  /** Set when the recipe only points to a bundle. The command and the inputs are in that bundle. */
  download?: { url: string; sha256: string };
  /** The server as parsed from a paste, which can be edited and turned into a recipe again. */
  parsed?: ParsedServer;
  /** Among the recipes of one paste: which of its servers this is a way to. The lowest rank is recommended. */
  way?: { server: number; rank: number };
  /** What the user has left out: the servers' names, now and formerly, and the ids of the inputs that only they used. */
  leftOut?: { names: readonly string[]; inputs: readonly string[] };
}

export const SETUP_ID = /^[\w.@/-]{1,200}$/;
export const MAX_INPUTS = 100;

/** Anybody can write a registry name into a server.json, so such an id never says that two programs are the same. */
export function isRegistryId(id: string | undefined): boolean {
  return id?.startsWith('registry/') === true;
}

export function literal(text: string): Template {
  return [{ kind: 'text', text }];
}

/** The fixed text, with `standIn` for each part that is filled in later. */
export function templateText(template: Template, standIn: string): string {
  return template.map((part) => (part.kind === 'text' ? part.text : standIn)).join('');
}

export function inputsIn(template: Template): string[] {
  return template.flatMap((part) => (part.kind === 'answer' ? [part.input] : []));
}

export function templatesOf(server: RecipeServer): Template[] {
  if (server.transport !== 'stdio') return [server.url, ...server.query, ...Object.values(server.headers)];
  return [server.command, ...server.args.flatMap(({ args }) => args), ...Object.values(server.env)];
}

export function usesFolder(server: RecipeServer, folder: string): boolean {
  const parts = [...templatesOf(server), server.folder ?? []].flat();
  return parts.some((part) => part.kind === 'folder' && part.text === folder);
}

/** The first server's name, or else the recipe's own. */
export function firstNameOf({ servers, product, id = '' }: Recipe): string {
  return servers[0]?.name ?? product?.name ?? id;
}

/** Changes every part of every value. The working folder is not one of them. */
export function mapParts(server: RecipeServer, changePart: (part: TemplatePart) => TemplatePart): RecipeServer {
  const change = (template: Template): Template => template.map(changePart);
  if (server.transport !== 'stdio')
    return {
      ...server,
      url: change(server.url),
      query: server.query.map(change),
      headers: mapValues(server.headers, change),
      oauth: server.oauth && { ...server.oauth, clientId: change(server.oauth.clientId) },
    };
  const args = server.args.map((group) => ({ ...group, args: group.args.map(change) }));
  return { ...server, command: change(server.command), args, env: mapValues(server.env, change) };
}

export function mapServers(recipe: Recipe, change: (server: RecipeServer) => RecipeServer): Recipe {
  return { ...recipe, servers: recipe.servers.map(change) };
}

export function inputsUsedBy(server: RecipeServer): string[] {
  const switches = server.transport === 'stdio' ? server.args.flatMap(({ when }) => when?.input ?? []) : [];
  const templates = [...templatesOf(server), server.folder ?? [], server.oauth?.clientId ?? []];
  return [...templates.flatMap(inputsIn), ...switches];
}
