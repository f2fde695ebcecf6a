import type { Command } from 'commander';
import { addCommonOptions, type CommonOptions, numberFrom, printResult } from './command.js';

export function register(command: Command): void {
  addCommonOptions(command, 'fovea track det/det.txt --out tracks.txt')
    .argument('<detections>', 'rows of frame,id,left,top,width,height,score')
    .requiredOption('--out <file>', 'where to write the tracks, in the same form')
    .option(
      '--fps <rate>',
      "frames a second (default: from the sequence's seqinfo.ini, else 25)",
      numberFrom(0.1, 1000),
    )
    .action(async (path: string, options: CommonOptions & { out: string; fps?: number }) => {
      const { trackMotFile } = await import('../vision/mot.js');
      const summary = await trackMotFile(path, options.out, options.fps);
      const { tracks, boxes, detections, fps } = summary;
      const text = `Wrote ${tracks} tracks (${boxes} boxes) to ${options.out}, from ${detections} detections at ${fps} frames a second.`;
      printResult(options, { ...summary, out: options.out }, text);
    });
}
