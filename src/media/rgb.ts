import type { Frame } from 'node-av/lib';
import { FilterChain } from './filter.js';
import type { Size } from './geometry.js';

/** Turns frames into packed RGB of any size. Keep one per use: a change of size sets the scaler up anew. */
export class RgbScaler {
  private current: (Size & { chain: FilterChain }) | null = null;

  scale(frame: Frame, { width, height }: Size): Size & { rgb: Uint8Array } {
    if (this.current?.width !== width || this.current.height !== height) {
      this.close();
      const method = width < frame.width ? 'area' : 'bicubic';
      const filters = [`scale=${width}:${height}:flags=${method}+full_chroma_int`, 'format=rgb24'];
      this.current = { width, height, chain: new FilterChain('1/1', () => filters) };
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
