import type { Frame } from 'node-av/lib';
import { FilterChain } from './filter.js';
import type { Size } from './geometry.js';

const LEAST_ROWS_AVERAGED = 2;

/** Turns normalised frames into packed RGB of any size. Keep one per use: a change of size sets the scaler up anew. */
export class RgbScaler {
  private current: (Size & { chain: FilterChain }) | null = null;

  scale(frame: Frame, { width, height }: Size): Size & { rgb: Uint8Array } {
    if (this.current?.width !== width || this.current.height !== height) {
      this.close();
      this.current = {
        width,
        height,
        chain: new FilterChain('1/1', (from) => filters(from, { width, height })),
      };
    }
    const scaled = this.current.chain.push(frame)[0]!;
    const rgb = scaled.toBuffer();
    scaled.free();
    return { width, height, rgb };
  }

  close(): void {
    this.current?.chain.finish();
    this.current = null;
  }
}

function filters(from: Size, { width, height }: Size): string[] {
  // The scaler's cost is in the rows that it reads, and taking every other row costs nothing.
  const halvings = Math.max(0, Math.floor(Math.log2(from.height / height / LEAST_ROWS_AVERAGED)));
  return [
    ...Array<string>(halvings).fill('field=top'),
    // Straight to packed RGB is either two levels too dark or three times as slow. By way of 16 bits, shrinking
    // gives the same levels in half the time.
    width < from.width
      ? `scale=${width}:${height}:flags=area,format=yuv444p16,zscale`
      : `scale=${width}:${height}:flags=bicubic`,
    'format=gbrp,scale,format=rgb24',
  ];
}
