import { seededRandom } from '../../math/random.js';
import { TURN } from './paint.js';
import { type Ambience, SCENE_S } from './scene.js';

interface Voice {
  /** Noise is filtered twice at this pitch, and swells once in `swellS`. */
  cutoffHz: number;
  swellS: number;
  /** Whistled calls of birds or dolphins. */
  call?: { hz: number; sweepHz: number; lengthS: number; everyS: number };
}

const VOICES: Record<Ambience, Voice> = {
  jungle: { cutoffHz: 700, swellS: 6, call: { hz: 2400, sweepHz: 500, lengthS: 0.14, everyS: 1.7 } },
  wind: { cutoffHz: 380, swellS: 7 },
  surf: { cutoffHz: 900, swellS: 4.5 },
  deep: { cutoffHz: 130, swellS: 5, call: { hz: 900, sweepHz: 350, lengthS: 0.7, everyS: 4.3 } },
};
const NOISE_LEVEL = 0.08;
const CALL_LEVEL = 0.006;

/** Soft sound for a whole scene, as one channel in -1..1. */
export function ambientSound(ambience: Ambience, samplesPerS: number): Float32Array {
  const { cutoffHz, swellS, call } = VOICES[ambience];
  const random = seededRandom(cutoffHz);
  let [rough, smooth] = [0, 0];
  return new Float32Array(SCENE_S * samplesPerS).map((_, index) => {
    const timeS = index / samplesPerS;
    const swell = 1 + 0.4 * Math.sin((TURN * timeS) / swellS);
    const share = (TURN * cutoffHz * swell) / samplesPerS;
    rough += share * (random.uniform() - 0.5 - rough);
    smooth += share * (rough - smooth);
    return (NOISE_LEVEL * swell * smooth) / Math.sqrt(share) + (call ? whistle(call, timeS) : 0);
  });
}

/** Each call is two rising notes, a little higher or lower than the last. */
function whistle({ hz, sweepHz, lengthS, everyS }: NonNullable<Voice['call']>, timeS: number): number {
  if (timeS % everyS > 2 * lengthS) return 0;
  const noteS = (timeS % everyS) % lengthS;
  const pitchHz = hz * (1 + 0.12 * Math.sin(5 * Math.floor(timeS / everyS))) + (sweepHz * noteS) / lengthS;
  return CALL_LEVEL * Math.sin((Math.PI * noteS) / lengthS) ** 2 * Math.sin(TURN * pitchHz * noteS);
}
