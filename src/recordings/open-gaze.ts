import type { Home } from '../files/home.js';
import type { GazeChunk, GazeFile, GazeFileOptions } from '../gaze/recording.js';
import type { EyeSample, StreamInfo } from '../gaze/sample.js';
import { findSession, namesSession } from '../session/catalogue.js';
import { openGazeFile } from './gaze-file.js';

/** Opens whatever stands for `<gaze>`: a gaze table, a Pupil recording or export, or a session. */
export async function openGaze(reference: string, home: Home, options?: GazeFileOptions): Promise<GazeFile> {
  return namesSession(reference) ? openSessionGaze(reference, home) : openGazeFile(reference, options);
}

async function openSessionGaze(reference: string, home: Home): Promise<GazeFile> {
  const [{ readSession, SessionReader }, { mainStream }] = await Promise.all([
    import('../session/reader.js'),
    import('./session-steps.js'),
  ]);
  const path = findSession(reference, home);
  const info = readSession(path, home, mainStream);
  if (!info) throw new Error(`Session ${reference} holds no eye data.`);
  const warnings: string[] = [];

  async function* chunks(): AsyncGenerator<GazeChunk> {
    const session = new SessionReader(path, home);
    try {
      const light: GazeChunk['light'] = [];
      for (const output of session.outputs()) {
        if (output.type === 'moment' && output.shown)
          light.push({ timeS: output.eyes.timeS, luminance: output.shown.luminance });
      }
      let stream = info!;
      let nextLight = 0;
      for (const input of session.inputs()) {
        if (input.type === 'stream') stream = input.info;
        if (input.type !== 'samples') continue;
        const samples = input.samples.filter((sample) => isComparable(sample, stream, info!));
        if (samples.length < input.samples.length && warnings.length === 0) {
          warnings.push(
            "Samples from another source, unit or gaze space than the session's main one were left out.",
          );
        }
        if (samples.length === 0) continue;
        const firstLight = nextLight;
        while ((light[nextLight]?.timeS ?? Infinity) <= samples.at(-1)!.timeS) nextLight++;
        yield { samples, light: light.slice(firstLight, nextLight), shiftS: 0, clip: null, stray: false };
      }
    } finally {
      session.close();
    }
  }
  async function* batches(): AsyncGenerator<EyeSample[]> {
    for await (const { samples } of chunks()) yield samples;
  }
  return {
    format: 'session',
    files: [path],
    surface: null,
    hasLuminance: true,
    info,
    warnings,
    chunks,
    batches,
  };
}

function isComparable({ kind }: EyeSample, stream: StreamInfo, main: StreamInfo): boolean {
  if (stream.source !== main.source) return false;
  return kind === 'gaze' ? stream.gazeSpace === main.gazeSpace : stream.pupilUnit === main.pupilUnit;
}
