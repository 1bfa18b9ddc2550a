import { setTimeout as sleep } from 'node:timers/promises';
import type { FileFacts } from '../catalog/mcp-facts.ts';
import type { Document } from '../formats/document.ts';
import { MAX_BYTES } from '../formats/syntax.ts';
import { type FileInfo, isInside, pathsOf, quietly, type ReadHost } from '../host/host.ts';
import { systemFailure } from '../host/system-failure.ts';
import { type Failure, fail, type Outcome, succeed, withPath } from '../problem.ts';
import { type Layout, listEntries, openConfig, type RawEntry } from '../servers/entries.ts';
import { ageOf } from '../store/owner.ts';

/** A file's content and state when it was read. */
export interface Snapshot {
  /** The path with symlinks resolved. */
  target: string;
  /** Both absent when there is no file. */
  bytes?: Uint8Array;
  info?: FileInfo;
  /** The requested path is a symlink to `target`. */
  isLink: boolean;
  isReadOnly: boolean;
}

export interface ConfigFile extends Snapshot {
  document: Document;
  entries: readonly RawEntry[];
}

/** Resolves the symlinks in a path that need not exist yet. */
export async function realTarget(host: ReadHost, path: string): Promise<string> {
  const { dirname, basename, join, resolve } = pathsOf(host);
  const real = await host.files.realPath(path);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await realTarget(host, dirname(path));
  const isDangling = (await host.files.lstat(path))?.kind === 'link';
  return isDangling
    ? realTarget(host, resolve(folder, await host.files.linkTarget(path)))
    : join(folder, basename(path));
}

/**
 * Whether a path inside the project resolves to a `target` outside it. A project is untrusted, and a symlinked folder
 * in it can point to the user's own settings.
 */
export async function leavesProject(
  host: ReadHost,
  project: string | undefined,
  { path, target }: { path: string; target: string },
): Promise<boolean> {
  if (project === undefined || !isInside(host, project, path)) return false;
  const realProject = await quietly(host.files.realPath(project));
  return realProject !== undefined && !isInside(host, realProject, target);
}

/** A program that saves in place truncates the file first. This is how long we wait for it to write the content. */
const REFILL_MS = 2000;
const REFILL_POLL_MS = 25;

async function readOnce(host: ReadHost, path: string, { format }: Layout): Promise<Outcome<Snapshot>> {
  try {
    const isLink = (await host.files.lstat(path))?.kind === 'link';
    const target = await realTarget(host, path);
    const info = await host.files.stat(target);
    if (!info) return succeed({ target, isLink, isReadOnly: false });
    if (info.kind !== 'file') {
      const what = info.kind === 'folder' ? 'a folder' : 'a pipe, socket or device';
      const message = `There is ${what} where the settings file should be.`;
      return fail('not-a-file', message, 'Move it away, then try again.', { path });
    }
    if (info.size > MAX_BYTES[format]) {
      const message = `The file is too large: the limit for ${format.toUpperCase()} is ${MAX_BYTES[format] >> 20} MiB.`;
      return fail('too-large', message, 'Make the change by hand.', { path });
    }
    const bytes = await host.files.read(target, Number.POSITIVE_INFINITY);
    // Check the mode too, because root passes `canWrite` for any file.
    const isReadOnly = (info.mode & 0o222) === 0 || !(await host.files.canWrite(target));
    return succeed({ target, bytes, info, isLink, isReadOnly });
  } catch (error) {
    return systemFailure(error, 'The file could not be read', path);
  }
}

/** Reads a file. If it was emptied a moment ago, waits briefly, since a program may be in the middle of saving it. */
export async function takeSnapshot(host: ReadHost, path: string, layout: Layout): Promise<Outcome<Snapshot>> {
  for (let waitedMs = 0; ; waitedMs += REFILL_POLL_MS) {
    const snapshot = await readOnce(host, path, layout);
    const { bytes, info } = snapshot.ok ? snapshot.value : {};
    const mayBeRefilled = bytes?.length === 0 && info && (info.size > 0 || ageOf(info.modifiedMs) < REFILL_MS);
    if (!mayBeRefilled || waitedMs >= REFILL_MS) return snapshot;
    await sleep(REFILL_POLL_MS);
  }
}

/** Rewords a syntax error. Unquoted keys and single quotes are valid in a file that the agent reads as JSON5. */
function asJson5(failure: Failure): Failure {
  const { code, line, column } = failure.problem;
  if (code !== 'syntax') return failure;
  const message = `The file is JSON5, which is not edited once it goes beyond JSON with comments, as at line ${line}, column ${column}.`;
  return fail('json5-not-edited', message, 'Make the change by hand.', { line, column });
}

export function withEntries(path: string, snapshot: Snapshot, document: Document, layout: Layout): Outcome<ConfigFile> {
  const entries = listEntries(document, layout);
  return entries.ok ? succeed({ ...snapshot, document, entries: entries.value }) : withPath(path, entries);
}

/** By path and layout. Both are weak, so a file's text stays no longer than some reading or plan has it anyway. */
const lastOpened = new Map<string, WeakRef<Document>>();
const openedFrom = new WeakMap<Document, Uint8Array>();

/** Parsing is much of the cost of a reading, and most files are as they were at the last one. */
async function openUnlessSame(path: string, { bytes }: Snapshot, layout: Layout): Promise<Outcome<Document>> {
  const key = JSON.stringify([path, layout.format, layout.accepts, layout.container.at]);
  const last = lastOpened.get(key)?.deref();
  const lastBytes = last && openedFrom.get(last);
  if (bytes && lastBytes && Buffer.compare(lastBytes, bytes) === 0) return succeed(last);
  const document = await openConfig(bytes, layout);
  if (bytes && document.ok) {
    lastOpened.set(key, new WeakRef(document.value));
    openedFrom.set(document.value, bytes);
  }
  return document;
}

/** A missing file is treated as empty. An unreadable file is a failure. */
export async function openSnapshot(
  path: string,
  snapshot: Outcome<Snapshot>,
  layout: Layout & Pick<FileFacts, 'json5'>,
): Promise<Outcome<ConfigFile>> {
  if (!snapshot.ok) return snapshot;
  const document = await openUnlessSame(path, snapshot.value, layout);
  if (!document.ok) return withPath(path, layout.json5 ? asJson5(document) : document);
  return withEntries(path, snapshot.value, document.value, layout);
}

/** Why a file that can be read must not be written. */
export function checkWritable(
  file: Snapshot,
  path: string,
  { followLink, leavesProject }: { followLink: boolean; leavesProject?: boolean },
): Failure | undefined {
  if (file.isReadOnly) {
    return fail('read-only', 'The file is read-only.', 'Make it writable, or make the change where it is managed.', {
      path,
    });
  }
  if (followLink || !(file.isLink || leavesProject)) return undefined;
  const hint = 'Choose to edit the file that it points to. The link stays a link.';
  const message = file.isLink
    ? `The file is a symbolic link to ${file.target}.`
    : `The file is not the project’s own: a linked folder leads out of the project, to ${file.target}.`;
  return fail('symbolic-link', message, hint, { path });
}
