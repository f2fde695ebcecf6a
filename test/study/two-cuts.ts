import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { seededRandom } from '../../src/math/random.js';
import { writeClip } from '../support/clips.js';
import { scratchFolder } from '../support/folders.js';

export const HOSTILE = [
  '<img src=x onerror=alert(1)>',
  '=1+1',
  '../x',
  `"'></title></svg><script>alert(2)</script>`,
];

/** A bright and a dark video of six seconds, ingested once. `freshHome()` copies them. */
export async function twoCuts(names = ['bright', 'dark']) {
  const [folder, original] = [scratchFolder(), scratchFolder()];
  const paths = names.map((name) => join(folder, `${name}.mp4`));
  await writeClip(paths[0], { colour: [190, 180, 170], seconds: 6 });
  await writeClip(paths[1], { colour: [30, 50, 90], seconds: 6 });
  const { clips } = await ingest(paths, { home: locateHome(original), detector: 'motion' });
  const freshHome = () => {
    const home = locateHome(scratchFolder());
    cpSync(original, home.root, { recursive: true });
    return home;
  };
  return { cuts: names.map((name) => clips.find(({ title }) => title === name)), freshHome };
}

/** Hardly any noise, so that any fault in an analysis shows. `gazeAt(view)` may give a point to look at. */
export function steadyViewer(seed, gazeAt = undefined) {
  const random = seededRandom(seed);
  let pupilMm = 4;
  return {
    watch(view) {
      pupilMm += (3.2 - 1.2 * Math.log10(view.luminance + 0.01) - pupilMm) / 40;
      const { x, y } = gazeAt?.(view) ?? { x: 0.8, y: 0.8 };
      return { x, y, pupilMm: pupilMm + 0.03 * random.normal(), confidence: 1 };
    },
  };
}

/** Follows the object of one clip, and rests in a corner during the other. */
export const drawnTo = (clip, seed) =>
  steadyViewer(seed, ({ clipId, objects }) => (clipId === clip.id ? objects[0] : null));
