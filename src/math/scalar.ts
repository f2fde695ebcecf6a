export function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(highest, Math.max(lowest, value));
}

/** To the nearest of `perUnit` parts of 1. */
export function roundedTo(value: number, perUnit: number): number {
  return Math.round(value * perUnit) / perUnit;
}
