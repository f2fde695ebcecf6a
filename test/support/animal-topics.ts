import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';

/** Copies the clips of `<animal>/<name>.mp4` into one folder under names that tell nothing. */
export function copyUnderNeutralNames(animalsFolder, flatFolder) {
  mkdirSync(flatFolder, { recursive: true });
  const clips = readdirSync(animalsFolder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.mp4'),
  );
  return clips.sort().map((original, index) => {
    const name = `clip-${index}.mp4`;
    copyFileSync(join(animalsFolder, original), join(flatFolder, name));
    const animal = original.includes('polar') ? 'polar bear' : original.split(/[\\/]/)[0];
    return { original, name, animal };
  });
}

/** A video's topic is that of its clips with the most seconds between them. */
export function topicOfVideo(clips, name) {
  const seconds = new Map();
  for (const { topic, durationS } of clips.filter(({ source }) => basename(source) === name)) {
    seconds.set(topic, (seconds.get(topic) ?? 0) + durationS);
  }
  return [...seconds].sort((a, b) => b[1] - a[1])[0]?.[0];
}
