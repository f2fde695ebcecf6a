import { z } from 'zod';
import type { Estimate } from './estimate.js';
import type { SavedCorrection } from './forecast-correction.js';

export const PROFILE_VERSION = 1;

/** The weights of `LIGHT_TERMS` by name, in mm. A pupil in pixels is scaled to a typical 4 mm first. */
export type LightResponse = Record<string, Estimate>;

/** What is kept for a returning participant, as JSON. It says how their eyes work, and nothing of their taste. */
export interface ViewerProfile {
  version: number;
  light: { mm: LightResponse | null; px: LightResponse | null };
  forecastCorrection: SavedCorrection | null;
}

const lightResponse = z
  .record(z.string(), z.object({ mean: z.number().min(-50).max(50), sd: z.number().min(0).max(50) }))
  .nullable();
const horizonFit = z
  .object({ weights: z.array(z.number()), covariance: z.array(z.number()) })
  .refine(({ weights, covariance }) => covariance.length === weights.length ** 2, 'must be square');

export const viewerProfileSchema: z.ZodType<ViewerProfile> = z.object({
  version: z.int().min(1).max(PROFILE_VERSION, 'it comes from a newer Fovea, so update Fovea to use it'),
  light: z.object({ mm: lightResponse, px: lightResponse }),
  forecastCorrection: z
    .object({ version: z.int(), horizons: z.array(horizonFit), logWidening: z.number() })
    .nullable(),
});

export function emptyProfile(): ViewerProfile {
  return { version: PROFILE_VERSION, light: { mm: null, px: null }, forecastCorrection: null };
}

/** Checks parsed JSON, and throws an error that names the field. */
export function parseProfile(json: unknown): ViewerProfile {
  const { data, error } = viewerProfileSchema.safeParse(json);
  if (data) return data;
  const { path, message } = error.issues[0]!;
  throw new Error(`This viewer profile cannot be used (${path.join('.') || 'top level'}): ${message}.`);
}
