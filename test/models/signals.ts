// Inputs that references.py makes by the same formulas.
export const ripples = (length: number) =>
  Float32Array.from({ length }, (_, at) => Math.sin(at * 0.37) * Math.cos(at * 0.011));

/** A rising tone with overtones that fades in and out, at 16 kHz. */
export function glide(seconds: number) {
  return Float32Array.from({ length: seconds * 16_000 }, (_, at) => {
    const timeS = at / 16_000;
    const phase = 2 * Math.PI * (120 * timeS + 40 * timeS ** 2);
    let sum = 0;
    for (let overtone = 1; overtone <= 20; overtone++) sum += Math.sin(overtone * phase) / overtone;
    return 0.2 * sum * Math.sin((Math.PI * timeS) / seconds) ** 2;
  });
}
