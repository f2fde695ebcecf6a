// Fovea's side of analysis.ts: what ingest measures, without encoding or objects. Prints the time, without imports.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { LIBRARY, timed } from '../support.js';

const built = (path: string) => import(pathToFileURL(join(LIBRARY, '..', path)).href);
const { analysePictures }: typeof import('../../src/library/analyse.js') = await built('library/analyse.js');
const { normalPictures }: typeof import('../../src/media/pictures.js') = await built('media/pictures.js');
const { Source }: typeof import('../../src/media/source.js') = await built('media/source.js');

for (const path of process.argv.slice(2)) {
  const cuts: number[] = [];
  let pictures = 0;
  const timing = await timed(() => {
    const source = new Source(path);
    const { num, den } = source.picture.avgFrameRate;
    // At the source's own rate and size, so that both sides see every picture.
    const fps = Math.ceil(num / den);
    for (const picture of analysePictures(normalPictures(source, { fps, maxHeight: 2160 }), fps)) {
      if (picture.startsShot && pictures > 0) cuts.push(pictures);
      pictures++;
      picture.frame.free();
    }
    source.close();
  });
  console.log(JSON.stringify({ ...timing, pictures, cuts }));
}
