// An install is built in a staging folder and renamed into place when complete. A killed run therefore leaves no
// partial install, and of two concurrent runs the first to finish wins.
import { setTimeout as sleep } from 'node:timers/promises';
import { dataFolder, installFolder } from '../../host/data-folder.ts';
import { giveTreeToFolderOwner, giveTreeUnder, removeTree } from '../../host/folder-trees.ts';
import { errorCode, exists, type Host, pathsOf, quietly } from '../../host/host.ts';
import { createFolders, removeEmptyFolders, writeFlushed } from '../../host/write-files.ts';
import type { Failure } from '../../problem.ts';
import { mayHoldData, RECEIPT_FILE, type Receipt, readInstall, receiptBytes } from '../../store/installs.ts';
import { isAbandoned, newOwner, randomToken } from '../../store/owner.ts';
import { FILE_LIST, fileListBytes } from '../../store/shipped-files.ts';
import { rescueData } from '../carry-data.ts';

export interface InstallProgress {
  /** The current activity, for display. */
  text: string;
  /** From 0 to 1, where that is known. */
  fraction?: number;
}

export interface InstallOptions {
  signal?: AbortSignal;
  onProgress(progress: InstallProgress): void;
}

/** `printed` is an installer's raw output, so it must be masked before anyone sees it. */
export type InstallFailure = Failure & { printed?: string };
export type InstallResult<T> = { ok: true; value: T } | InstallFailure;
export type StageResult = InstallResult<Omit<Receipt, 'time'>>;

export interface Stage {
  /** Renamed to the install's folder on success. */
  folder: string;
  /** For caches. Deleted with the stage. */
  scratch: string;
}

const WORK_PREFIX = '.work-';
/** An install may take long, so a work folder counts as abandoned only once its process is gone or a day has passed. */
const STALE_AFTER_MS = 24 * 60 * 60_000;
/** On Windows a virus scanner holds new files for a moment. */
const RENAME_DELAYS_MS = [100, 400, 1500, 4000];
/** Where the user's own npm and uv keep their caches and Pythons, relative to the home. */
const INSTALLERS_FOLDERS = [['.npm'], ['.cache', 'uv'], ['.local', 'share', 'uv']];

/** Deletes the work folders of dead runs, and reports whether a live run has one. */
export async function sweepWork(host: Host): Promise<{ isBusy: boolean }> {
  const names = (await quietly(host.files.list(dataFolder(host)))) ?? [];
  let isBusy = false;
  for (const name of names.filter((other) => other.startsWith(WORK_PREFIX))) {
    const path = installFolder(host, name);
    const info = await quietly(host.files.lstat(path));
    if (info && isAbandoned(name.slice(WORK_PREFIX.length), info.modifiedMs, STALE_AFTER_MS))
      await quietly(removeTree(path));
    else isBusy ||= info !== undefined;
  }
  return { isBusy };
}

/** An installer or a tested server also writes outside the stage. Under sudo, root would own those files. */
export async function giveLeftoversToUser(host: Host): Promise<void> {
  await quietly(giveTreeToFolderOwner(dataFolder(host)));
  for (const names of INSTALLERS_FOLDERS) await quietly(giveTreeUnder(host.home, names));
}

/** Runs `work` with a temporary folder. While that folder exists, other runs do not remove installs. */
export async function withWorkFolder<T>(host: Host, work: (folder: string) => Promise<T>): Promise<T> {
  await sweepWork(host);
  const folder = installFolder(host, WORK_PREFIX + newOwner());
  const created = await createFolders(host, folder);
  try {
    return await work(folder);
  } finally {
    await quietly(removeTree(folder));
    await removeEmptyFolders(host, created);
    await giveLeftoversToUser(host);
  }
}

async function moveIntoPlace(host: Host, stage: Stage, id: string, isIntact: () => Promise<boolean>): Promise<void> {
  const target = installFolder(host, id);
  for (let attempt = 0; ; attempt++) {
    try {
      return await host.writer.rename(stage.folder, target);
    } catch (error) {
      const delay = RENAME_DELAYS_MS[attempt];
      if (!['ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error))) throw error;
      if ((await readInstall(host, id)) && (await isIntact())) return;
      if (delay === undefined) throw error;
      // The existing folder has lost its receipt or its program, so move it out of the way. It is deleted only if the
      // new folder has all of its data.
      const isServer = await exists(host, pathsOf(host).join(stage.folder, FILE_LIST));
      const isRescued = !isServer || (await rescueData(host, target, stage.folder));
      const damaged = isRescued
        ? pathsOf(host).join(stage.scratch, `damaged-${attempt}`)
        : `${target}-damaged-${randomToken(4)}`;
      await quietly(host.writer.rename(target, damaged));
      await sleep(delay);
    }
  }
}

export async function createStage(host: Host, work: string, name: string): Promise<Stage> {
  const { join } = pathsOf(host);
  const stage = { folder: join(work, name), scratch: join(work, `${name}.scratch`) };
  await host.writer.createFolder(stage.folder);
  await host.writer.createFolder(stage.scratch);
  return stage;
}

/** Writes the receipt and moves the stage into place, unless `isIntact` accepts an existing install. */
export async function publish(
  host: Host,
  stage: Stage,
  id: string,
  receipt: Omit<Receipt, 'time'>,
  isIntact: () => Promise<boolean>,
): Promise<void> {
  const { join } = pathsOf(host);
  if (mayHoldData(receipt))
    await writeFlushed(host, join(stage.folder, FILE_LIST), await fileListBytes(host, stage.folder));
  const bytes = receiptBytes({ ...receipt, time: new Date().toISOString() });
  await writeFlushed(host, join(stage.folder, RECEIPT_FILE), bytes);
  await giveTreeToFolderOwner(stage.folder);
  await moveIntoPlace(host, stage, id, isIntact);
  await host.writer.flushFolder(dataFolder(host));
}
