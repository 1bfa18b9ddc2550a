import type { ZipEntry } from '../formats/zip.ts';

/** What a bundle says of itself, and what Patchbay knows of its file. Safe to show. */
export interface BundleInfo {
  title: string;
  version: string;
  description?: string;
  author?: string;
  website?: string;
  tools: { name: string; description?: string }[];
  /** The file's path or name, or the site that it was downloaded from. */
  origin: string;
  sha256: string;
  /** The hash is the one that a server.json gives for it. */
  isHashChecked: boolean;
  /** Patchbay checks no signature, so this says nothing of who made it. */
  hasSignature: boolean;
}

/** The files of an `.mcpb`, or of a publisher's folder that will not last, which must be unpacked before its server can start. */
export interface Bundle {
  /** The id of its install. */
  id: string;
  name: string;
  /** What all its versions are known by, so that one's data goes to the next. */
  recipe?: string;
  /** Where its files will be. */
  directory: string;
  entries: readonly ZipEntry[];
  /** Files that are started, whatever their mode in the archive. */
  programs: readonly string[];
  /** The versions that it needs, as its manifest writes them. */
  runtimes: { node?: string; python?: string };
  /** Absent for a folder. */
  info?: BundleInfo;
}

/** In its install's folder, apart from the receipt. */
export const BUNDLE_FOLDER = 'bundle';
