/**
 * Flat greys, in linear luminance, that tell the viewer's light response from their taste.
 * Dark steps are longer because the pupil widens slowly. No step is under 2 s, so it cannot flash.
 * It goes both ways through each level, so that drift does not pass for light.
 */
export const BRIGHTNESS_SEQUENCE: { luminance: number; durationS: number }[] = [
  { luminance: 0.15, durationS: 2.5 },
  { luminance: 0.6, durationS: 2.5 },
  { luminance: 0.02, durationS: 4.5 },
  { luminance: 0.15, durationS: 2 },
  { luminance: 0.6, durationS: 2 },
  { luminance: 0.02, durationS: 4.5 },
  { luminance: 0.4, durationS: 2 },
];
