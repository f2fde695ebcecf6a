export type Format = (value: number) => string;

/** With a true minus sign. Give `minus` as "-" where a program may read the text. */
export function fixed(digits: number, unit = '', minus = '−'): Format {
  // Adding zero turns a rounded −0 into 0.
  return (value) => (Number(value.toFixed(digits)) + 0).toFixed(digits).replace('-', minus) + unit;
}

/** Puts a plus before what shows as above zero. */
export function signed(format: Format): Format {
  return (value) =>
    value > 0 && format(value) !== format(0) ? format(value).replace(/^\+?/, '+') : format(value);
}

export const percent: Format = (share) => fixed(0, '%')(100 * share);
export const finePercent: Format = (share) => fixed(1, '%')(100 * share);

/** `1:05`, or `1:01:05` from an hour on. */
export function clock(timeS: number, decimals = 0): string {
  const ticks = Math.floor(Math.max(0, timeS) * 10 ** decimals + 1e-6) / 10 ** decimals;
  const [hours, minutes] = [Math.floor(ticks / 3600), Math.floor(ticks / 60) % 60];
  const seconds = (ticks % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, '0');
  return hours ? `${hours}:${String(minutes).padStart(2, '0')}:${seconds}` : `${minutes}:${seconds}`;
}
