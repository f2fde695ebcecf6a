// Fovea's side of analysis.ts: what ingest measures, without encoding or objects. Prints the time, without imports.
import { analysePictures } from '../../src/library/analyse.js';
import { normalPictures } from '../../src/media/pictures.js';
import { Source } from '../../src/media/source.js';

for (const path of process.argv.slice(2)) {
  const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
  const source = new Source(path);
  const { num, den } = source.picture.avgFrameRate;
  // At the source's own rate and size, so that both sides see every picture.
  const fps = Math.ceil(num / den);
  const cuts: number[] = [];
  let pictures = 0;
  for (const picture of analysePictures(normalPictures(source, { fps, maxHeight: 2160 }), fps)) {
    if (picture.startsShot && pictures > 0) cuts.push(pictures);
    pictures++;
    picture.frame.free();
  }
  source.close();
  const { user, system } = process.cpuUsage(startCpu);
  const wallS = (performance.now() - startMs) / 1000;
  console.log(JSON.stringify({ wallS, cpuS: (user + system) / 1e6, pictures, cuts }));
}
