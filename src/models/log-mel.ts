// The log-mel spectrogram that Whisper was trained on: 25 ms Hann windows every 10 ms, and Slaney's mel bands.
import { fft } from 'fourier-transform';

export const SPEECH_RATE_HZ = 16_000;
export const MEL_HOP_S = 0.01;
export const LEAST_LOG_POWER = -10;
const HOP = SPEECH_RATE_HZ * MEL_HOP_S;
const WINDOW = 400;
/** The FFT wants a power of two. Padded this far, its bins lie so close that the window's own lie on a parabola through three. */
const PADDED = 2048;
/** The mel scale is linear below this, and logarithmic above. */
const KNEE = { hz: 1000, mel: 15 };
const LOG_HZ_PER_MEL = Math.log(6.4) / 27;

const HANN = Float64Array.from({ length: WINDOW }, (_, at) => Math.sin((Math.PI * at) / WINDOW) ** 2);
const filtersByCount = new Map<number, Tap[][]>();

interface Tap {
  bin: number;
  weight: number;
}

export interface Spectrogram {
  /** log10 of the power in each band, frame by frame. No frame depends on the loudness of another. */
  values: Float32Array;
  frames: number;
  bands: number;
}

/** Frame `i` is centred on `i * MEL_HOP_S`. Beyond its ends the sound counts as silence. */
export function logMel(samples: Float32Array, { bands = 80 } = {}): Spectrogram {
  if (!filtersByCount.has(bands)) filtersByCount.set(bands, melFilters(bands));
  const filters = filtersByCount.get(bands)!;
  const frames = Math.floor(samples.length / HOP);
  const values = new Float32Array(frames * bands);
  const windowed = new Float64Array(PADDED);
  const power = new Float64Array(WINDOW / 2 + 1);
  for (let frame = 0; frame < frames; frame++) {
    for (let at = 0; at < WINDOW; at++)
      windowed[at] = HANN[at]! * (samples[frame * HOP - WINDOW / 2 + at] || 0);
    const [real, imaginary] = fft(windowed);
    const powerAt = (bin: number): number => real[bin]! ** 2 + imaginary[bin]! ** 2;
    for (let bin = 1; bin < WINDOW / 2; bin++) {
      const place = (bin * PADDED) / WINDOW;
      const near = Math.round(place);
      const [below, at, above, offset] = [powerAt(near - 1), powerAt(near), powerAt(near + 1), place - near];
      power[bin] = Math.max(0, at + (offset * (above - below) + offset ** 2 * (above - 2 * at + below)) / 2);
    }
    filters.forEach((taps, band) => {
      let sum = 0;
      for (const { bin, weight } of taps) sum += weight * power[bin]!;
      values[frame * bands + band] = Math.max(LEAST_LOG_POWER, Math.log10(sum));
    });
  }
  return { values, frames, bands };
}

/** Triangles of equal area, evenly spaced in mels from 0 Hz to half the rate. */
function melFilters(bands: number): Tap[][] {
  const topMel = KNEE.mel + Math.log(SPEECH_RATE_HZ / 2 / KNEE.hz) / LOG_HZ_PER_MEL;
  const edgeHz = (index: number): number => {
    const mel = (topMel * index) / (bands + 1);
    return KNEE.hz * (mel < KNEE.mel ? mel / KNEE.mel : Math.exp(LOG_HZ_PER_MEL * (mel - KNEE.mel)));
  };
  return Array.from({ length: bands }, (_, band) => {
    const [low, peak, high] = [edgeHz(band), edgeHz(band + 1), edgeHz(band + 2)];
    return Array.from({ length: WINDOW / 2 }, (_, bin) => {
      const hz = (bin * SPEECH_RATE_HZ) / WINDOW;
      return {
        bin,
        weight: (Math.min((hz - low) / (peak - low), (high - hz) / (high - peak)) * 2) / (high - low),
      };
    }).filter(({ weight }) => weight > 0);
  });
}
