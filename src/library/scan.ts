import { type BigIntStats, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import type { Home } from '../files/home.js';

const VIDEO_EXTENSIONS = new Set(
  `.mp4 .m4v .mov .qt .3gp .3g2 .mkv .webm .avi .divx .wmv .asf .flv .f4v .mpg .mpeg .mpe .m1v .m2v .vob .mod .tod .ts
   .mts .m2ts .m2t .wtv .mxf .dv .ogv .ogg .ogm .gif .apng .rm .rmvb .nut .ivf .y4m .h264 .h265 .hevc`.split(
    /\s+/,
  ),
);

export interface Found {
  path: string;
  /** Differs once the file has been written to, even if its size and date were put back. */
  stamp: string;
  bytes: number;
  topic: string | null;
}

export interface Skipped {
  source: string;
  reason: string;
}

export interface Scan {
  /** Taken in turn from each topic, so that a stream that starts early has some of each. */
  files: Found[];
  folders: string[];
  unreadable: Skipped[];
}

export const isFvidPath = (path: string): boolean => extname(path).toLowerCase() === '.fvid';
export const isVideoPath = (path: string): boolean => VIDEO_EXTENSIONS.has(extname(path).toLowerCase());

export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Resolves links in a path's folders. A linked file keeps its own name, as it does when its folder is walked. */
export function realPath(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return resolve(path);
  return stats.isDirectory() ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
}

/** Finds videos and .fvid files. A sub-folder of `root`, or else of the folder given, names the topic. */
export function scanSources(paths: string[], home: Home, root?: string): Scan {
  const files = new Map<string, Found>();
  const scan: Scan = { files: [], folders: [], unreadable: [] };
  const ownFolders = [home.footage, home.demo].map(realPath);
  const add = (path: string, { size, mtimeNs, ctimeNs }: BigIntStats, top: string | null): void => {
    const steps = top && isInside(path, top) ? relative(top, path).split(sep) : [];
    const topic = steps.length > 1 ? steps[0]!.normalize() : (files.get(path)?.topic ?? null);
    files.set(path, { path, stamp: `${size} ${mtimeNs} ${ctimeNs}`, bytes: Number(size), topic });
  };
  const walk = (folder: string, top: string, ancestors: string[]): void => {
    const real = realpathSync(folder);
    if (ancestors.includes(real) || (ancestors.length > 0 && ownFolders.includes(real))) return;
    const names = new Set(readdirSync(folder).sort());
    for (const name of names) {
      const isFootageMedia = name.endsWith('.mp4') && names.has(`${name.slice(0, -4)}.fvid`);
      if (name.startsWith('.') || isFootageMedia) continue;
      const path = join(folder, name);
      try {
        const stats = statSync(path, { bigint: true });
        if (stats.isDirectory()) walk(path, top, [...ancestors, real]);
        else if (stats.isFile() && (isVideoPath(name) || isFvidPath(name))) add(path, stats, top);
      } catch (error) {
        const { code } = error as NodeJS.ErrnoException;
        scan.unreadable.push({ source: path, reason: `cannot be read (${code})` });
      }
    }
  };

  const top = root === undefined ? null : realPath(root);
  for (const given of paths) {
    const stats = statSync(given, { bigint: true, throwIfNoEntry: false });
    if (!stats) throw new Error(`There is no file or folder ${given}.`);
    const path = realPath(given);
    if (top && !isInside(path, top)) throw new Error(`${given} is not inside the root folder ${root}.`);
    if (stats.isFile()) add(path, stats, top);
    else if (!stats.isDirectory()) scan.unreadable.push({ source: path, reason: 'not an ordinary file' });
    else {
      scan.folders.push(path);
      walk(path, top ?? path, []);
    }
  }
  return { ...scan, files: inTurns([...files.values()]) };
}

function inTurns(files: Found[]): Found[] {
  const counts = new Map<string | null, number>();
  return files
    .map((file) => ({
      file,
      turn: counts.set(file.topic, (counts.get(file.topic) ?? 0) + 1).get(file.topic)!,
    }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ file }) => file);
}
