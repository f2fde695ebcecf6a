import { existsSync } from 'node:fs';
import type { Home } from '../../../files/home.js';
import { Library } from '../../../library/library.js';
import { thumbnailJpeg } from '../../../media/thumbnail.js';

/** In base64. Null if there is no such video or frame. */
export function thumbnail(home: Home, hash: string, frame: number): string | null {
  const library = new Library(home);
  const path = library.mediaPath(hash);
  if (!existsSync(path)) return null;
  const { header } = library.footage(hash);
  return frame < header.frameCount ? thumbnailJpeg(path, header, frame).toString('base64') : null;
}
