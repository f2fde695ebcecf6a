// The sound at a microphone on the wearer's head.
import { between } from '../../../math/draws.js';
import { SAMPLE_RATE } from '../../../media/sound.js';
import type { Random } from '../../../math/random.js';
import { dot } from '../../../math/vector.js';
import type { Line, Member } from './script.js';

/** A mouth 15 cm from the microphone against one at 1 m is 16 dB, less for the mouth pointing away. */
const NEAR_FIELD_DB = [9, 17] as const;
const ECHOES = 8;

const gainOf = (levelDb: number): number => 10 ** (levelDb / 20);

export function mixSound(lines: readonly Line[], durationS: number, random: Random): Float32Array {
  const othersDb = between(random, -42, -34);
  const noise = gainOf(othersDb - between(random, 20, 30));
  let rumble = 0;
  const sound = new Float32Array(Math.round(durationS * SAMPLE_RATE)).map(
    () => (rumble = 0.9 * rumble + 1.5 * noise * (random.uniform() - 0.5)),
  );
  const echoes = Array.from({ length: ECHOES }, () => between(random, 0.006, 0.09)).map((delayS) => ({
    delayS,
    gain: random.normal() * 0.25 * Math.exp(-delayS / 0.05),
  }));
  const levelsDb = new Map<Member, number>([['wearer', othersDb + between(random, ...NEAR_FIELD_DB)]]);
  for (const { speaker, startS, samples } of lines) {
    if (!levelsDb.has(speaker)) levelsDb.set(speaker, othersDb + between(random, -3, 3));
    const gain =
      gainOf(levelsDb.get(speaker)! + 1.5 * random.normal()) /
      Math.sqrt(dot(samples, samples) / samples.length);
    // The room answers every voice alike, so beside the wearer's near voice its echo is faint.
    const echoShare = gainOf(othersDb - levelsDb.get(speaker)!);
    add(sound, samples, startS, gain);
    for (const echo of echoes) add(sound, samples, startS + echo.delayS, gain * echo.gain * echoShare);
  }
  return sound;
}

function add(sound: Float32Array, samples: Float32Array, startS: number, gain: number): void {
  const from = Math.round(startS * SAMPLE_RATE);
  const count = Math.min(samples.length, sound.length - from);
  for (let at = 0; at < count; at++) sound[from + at]! += gain * samples[at]!;
}
