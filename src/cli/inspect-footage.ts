import { existsSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { type Home, locateHome } from '../files/home.js';
import { withScratchFolder } from '../files/scratch.js';
import { creditLine } from '../fvid/credit.js';
import { tracksOf } from '../fvid/tracks.js';
import type { FvidFile } from '../library/fvid-file.js';
import { isFvidPath, isVideoPath } from '../library/scan.js';
import { fvidPath, hashFile } from '../library/store.js';
import type { VideoFacts } from '../media/probe.js';
import { describeShot } from '../plots/footage-sheet.js';
import { type CommonOptions, printResult } from './command.js';
import { ingestWithProgress } from './ingest.js';

export interface InspectOptions extends CommonOptions {
  plot?: string;
  /** With `json`: every frame's data as well. */
  frames?: boolean;
}

export function isFootagePath(path: string): boolean {
  return (isFvidPath(path) || isVideoPath(path)) && !statSync(path, { throwIfNoEntry: false })?.isDirectory();
}

/** Describes a .fvid, or a video together with what the library has made of it. */
export async function inspectFootage(path: string, options: InspectOptions): Promise<void> {
  if (!existsSync(path)) throw new Error(`There is no file ${path}.`);
  if (isFvidPath(path)) return inspectFvid(path, { kind: 'fvid' }, [], options);

  const { probeVideo } = await import('../media/probe.js');
  const facts = await probeVideo(path).catch((error: Error) => {
    throw new Error(`${path}: ${error.message}.`, { cause: error });
  });
  const document = { kind: 'video', path, ...facts };
  const lines = [describeVideo(facts)];
  const ingested = await findIngested(path, locateHome(options.home));
  if (ingested) return inspectFvid(ingested, document, lines, options);
  if (!options.plot && !options.frames) {
    return printResult(options, document, `${lines[0]}\nNot in the library. Add it with: fovea ingest`);
  }
  await withScratchFolder(async (scratch) => {
    const { skipped } = await ingestWithProgress([path], {
      home: scratch,
      detector: 'motion',
      height: 360,
    });
    const made = await findIngested(path, locateHome(scratch));
    if (!made) throw new Error(`${path}: ${skipped[0]?.reason}.`);
    await inspectFvid(
      made,
      document,
      [...lines, 'Not in the library, so only motion was followed.'],
      options,
    );
  });
}

async function findIngested(path: string, home: Home): Promise<string | null> {
  if (!existsSync(home.footage)) return null;
  const [content, { Catalogue }] = await Promise.all([hashFile(path), import('../library/catalogue.js')]);
  const catalogue = new Catalogue(home);
  const hash = catalogue.sources().find((source) => source.content === content)?.hash;
  catalogue.close();
  return hash ? fvidPath(home.footage, hash) : null;
}

async function inspectFvid(
  path: string,
  video: object,
  lines: string[],
  options: InspectOptions,
): Promise<void> {
  const { validateFvid } = await import('../library/validate.js');
  const { file, mediaPath } = await validateFvid(path);
  if (options.plot) {
    const { saveContactSheet } = await import('../library/contact-sheet.js');
    await saveContactSheet(options.plot, file, mediaPath);
  }
  const { blockByteLengths, framesPerBlock, ...header } = file.header;
  const { fps, frameCount, media, origin, credit, shots } = header;
  if (options.json) {
    const footage = {
      path,
      valid: true,
      mediaPath,
      durationS: frameCount / fps,
      ...header,
      shots: shots.map((shot) => ({ ...shot, tracks: tracksOf(file, shot) })),
    };
    const document = 'path' in video ? { ...video, footage } : { ...video, ...footage };
    return pipeline(jsonPieces(document, options.frames ? file : null), process.stdout, { end: false });
  }
  console.log(
    [
      ...lines,
      `${path} is a valid .fvid${mediaPath ? ', and its MP4 is intact' : '; its MP4 is not beside it'}.`,
      `${origin.name}: ${media.width}×${media.height}, ${frameCount} frames at ${fps} fps`,
      ...(credit ? [creditLine(credit)] : []),
      ...shots.map((shot, index) => `Shot ${index}: ${describeShot(shot, fps)}`),
      ...(options.plot ? [`Drew ${options.plot}.`] : []),
    ].join('\n'),
  );
}

/** Frames are written one to a line as they are read: an hour of them would not fit in a string. */
function* jsonPieces(document: object, file: FvidFile | null): Generator<string> {
  const stringify = (value: object, indent?: number): string =>
    JSON.stringify(
      value,
      (_, item) => (item instanceof Float32Array ? Array.from(item, (n) => Number(n.toPrecision(5))) : item),
      indent,
    );
  // Lists of numbers stay on one line.
  const text = stringify(document, 2).replace(/\[\n[\d\s.,e+-]+\]/g, (list) => list.replace(/\s/g, ''));
  if (!file) return yield `${text}\n`;
  yield `${text.slice(0, -2)},\n  "frames": [`;
  for (let index = 0; index < file.header.frameCount; index++) {
    yield `${index > 0 ? ',' : ''}\n    ${stringify(file.frame(index))}`;
  }
  yield '\n  ]\n}\n';
}

function describeVideo(facts: VideoFacts): string {
  const { width, height, codec, fps, durationS, sound } = facts;
  return [
    `${width}×${height} ${codec}`,
    fps && `${Number(fps.toFixed(2))} fps`,
    durationS && `${durationS.toFixed(1)} s`,
    facts.turnedOrMirrored && 'stored turned or mirrored',
    facts.interlaced && 'interlaced',
    facts.hdr && 'HDR',
    sound?.loudnessLufs ? `${sound.codec} sound at ${sound.loudnessLufs.toFixed(1)} LUFS` : 'silent',
  ]
    .filter(Boolean)
    .join(', ');
}
