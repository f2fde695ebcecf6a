import type { Interval } from '../../math/interval.js';
import { fixed, type Format, signed } from '../../text/numbers.js';
import { type Html, html } from './html.js';

export const UNKNOWN = '–';

export const twoPlaces = fixed(2);
export const points = signed(twoPlaces);

export function pupilFormat(unit: 'mm' | '%'): Format {
  return unit === 'mm' ? fixed(2, '\u00a0mm') : fixed(1, '%');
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
