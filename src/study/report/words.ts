import type { Interval } from '../../math/interval.js';
import { type Html, html } from './html.js';

export type Format = (value: number) => string;

export const UNKNOWN = '–';

export function fixed(digits: number, unit = ''): Format {
  // Adding zero turns a rounded −0 into 0.
  return (value) => (Number(value.toFixed(digits)) + 0).toFixed(digits).replace('-', '−') + unit;
}

export function signed(format: Format): Format {
  return (value) =>
    value > 0 && format(value) !== format(0) ? format(value).replace(/^\+?/, '+') : format(value);
}

export const twoPlaces = fixed(2);
export const points = signed(twoPlaces);
export const percent: Format = (share) => fixed(0, '%')(100 * share);
export const finePercent: Format = (share) => fixed(1, '%')(100 * share);

export function pupilFormat(unit: 'mm' | '%'): Format {
  return unit === 'mm' ? fixed(2, '\u00a0mm') : fixed(1, '%');
}

export function clock(timeS: number): string {
  return `${Math.floor(timeS / 60)}:${String(Math.floor(timeS % 60)).padStart(2, '0')}`;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

export function known(value: number | null | undefined, format: Format): string {
  return typeof value === 'number' ? format(value) : UNKNOWN;
}

export function range({ low, high }: Interval, format: Format): string {
  return low === null || high === null ? '' : `${format(low)} to ${format(high)}`;
}

/** For running text. */
export function inWords(interval: Interval, format: Format): string {
  return format(interval.mean) + (interval.low === null ? '' : ` (95% interval ${range(interval, format)})`);
}

/** For a table. */
export function inCell(interval: Interval | null | undefined, format: Format): Html | string {
  return interval ? html`${format(interval.mean)} <small>${range(interval, format)}</small>` : UNKNOWN;
}
