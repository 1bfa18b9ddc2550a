// An install is made in a folder of its own, and renamed into place once it is whole. So a kill leaves no half of
// one, and of two runs at once the first to finish is kept.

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
  /** What it is doing now. */
  text: string;
  /** From 0 to 1, where that is known. */
  fraction?: number;
}

export interface Installing {
  signal?: AbortSignal;
  onProgress(progress: InstallProgress): void;
}

/** `printed` is an installer's raw output, so it must be masked before anyone sees it. */
export type InstallFailure = Failure & { printed?: string };
export type InstallResult<T> = { ok: true; value: T } | InstallFailure;
export type Made = InstallResult<Omit<Receipt, 'time'>>;

export interface Stage {
  /** It becomes the install's folder. */
  folder: string;
  /** For caches, which go with the stage. */
  scratch: string;
}

const WORK_PREFIX = '.work-';
/** An install may take long, so only its process, or a whole day, shows that it was given up. */
const STALE_AFTER_MS = 24 * 60 * 60_000;
/** On Windows a virus scanner holds new files for a moment. */
const RENAME_DELAYS_MS = [100, 400, 1500, 4000];
/** Where the person's own npm and uv keep their caches and their Pythons, under the home. */
const INSTALLERS_FOLDERS = [['.npm'], ['.cache', 'uv'], ['.local', 'share', 'uv']];

/** Clears what dead runs left, and says whether a live one is at work. */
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

/** An installer, or a server under test, also writes outside the stage. Under root, that would stay root's. */
export async function giveLeftoversToUser(host: Host): Promise<void> {
  await quietly(giveTreeToFolderOwner(dataFolder(host)));
  for (const names of INSTALLERS_FOLDERS) await quietly(giveTreeUnder(host.home, names));
}

/** Runs `work` with a folder of this run's own, which also tells other runs not to remove anything meanwhile. */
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

async function moveIntoPlace(host: Host, stage: Stage, id: string, isWhole: () => Promise<boolean>): Promise<void> {
  const target = installFolder(host, id);
  for (let attempt = 0; ; attempt++) {
    try {
      return await host.writer.rename(stage.folder, target);
    } catch (error) {
      const delay = RENAME_DELAYS_MS[attempt];
      if (!['ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error))) throw error;
      if ((await readInstall(host, id)) && (await isWhole())) return;
      if (delay === undefined) throw error;
      // The folder in the way has lost its receipt or its program, so move it aside.
      // It is thrown away only when the new one has all its data.
      const isServer = await exists(host, pathsOf(host).join(stage.folder, FILE_LIST));
      const isRescued = !isServer || (await rescueData(host, target, stage.folder));
      const aside = isRescued
        ? pathsOf(host).join(stage.scratch, `damaged-${attempt}`)
        : `${target}-damaged-${randomToken(4)}`;
      await quietly(host.writer.rename(target, aside));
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

/** `isWhole` says whether an install that is already at that place can be used instead. */
export async function publish(
  host: Host,
  stage: Stage,
  id: string,
  receipt: Omit<Receipt, 'time'>,
  isWhole: () => Promise<boolean>,
): Promise<void> {
  const { join } = pathsOf(host);
  if (mayHoldData(receipt))
    await writeFlushed(host, join(stage.folder, FILE_LIST), await fileListBytes(host, stage.folder));
  const bytes = receiptBytes({ ...receipt, time: new Date().toISOString() });
  await writeFlushed(host, join(stage.folder, RECEIPT_FILE), bytes);
  await giveTreeToFolderOwner(stage.folder);
  await moveIntoPlace(host, stage, id, isWhole);
  await host.writer.flushFolder(dataFolder(host));
}
