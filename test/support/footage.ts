import { GRID_COLUMNS, GRID_ROWS, HISTOGRAM_BINS } from '../../src/fvid/footage.js';

/** A histogram with one soft peak per channel. `colour` is red, green and blue in 0..1. */
export function histogramOf(colour, spread = 0.08) {
  return Float32Array.from(
    colour.flatMap((peak) => {
      const bins = Array.from({ length: HISTOGRAM_BINS }, (_, bin) =>
        Math.exp(-0.5 * (((bin + 0.5) / HISTOGRAM_BINS - peak) / spread) ** 2),
      );
      const total = bins.reduce((sum, share) => sum + share);
      return bins.map((share) => share / total);
    }),
  );
}

/**
 * One single-shot video in memory, with a keyframe each second. `luminance`, `colour` and `subject`
 * are values, or functions of the time in seconds. A null `subject` leaves the picture empty.
 */
export function makeFootage({
  id,
  topic = id.split('-')[0],
  durationS = 12,
  fps = 30,
  luminance = 0.2,
  colour = undefined,
  action = 0.3,
  label = topic,
  subject = (timeS) => ({ x: 0.5 + 0.25 * Math.sin(timeS / 2), y: 0.5, width: 0.2, height: 0.25 }),
  flashes = false,
}) {
  const at = (value, index) => (typeof value === 'function' ? value(index / fps) : value);
  const frames = [];
  const draw = (index) => {
    const light = at(luminance, index);
    const box = at(subject, index);
    return {
      histogram: histogramOf(at(colour, index) ?? Array(3).fill(light ** (1 / 2.2))),
      luminanceGrid: new Float32Array(GRID_COLUMNS * GRID_ROWS).fill(light),
      luminance: light,
      motion: action,
      objects: box ? [{ trackId: 1, label, ...box }] : [],
    };
  };
  const frameCount = Math.max(1, Math.round(durationS * fps));
  const frame = (index) => {
    if (!Number.isInteger(index) || index < 0 || index >= frameCount) {
      throw new RangeError(`${id} has no frame ${index}.`);
    }
    return (frames[index] ??= draw(index));
  };
  const entries = Array.from({ length: Math.ceil(frameCount / fps) }, (_, second) => {
    const { histogram, luminance, objects } = frame(second * fps);
    return { frame: second * fps, histogram, luminance, subject: objects[0] ?? null };
  });
  const shot = {
    fromFrame: 0,
    toFrame: frameCount,
    action,
    cameraMotion: 0,
    luminance: entries.reduce((sum, entry) => sum + entry.luminance, 0) / entries.length,
    labels: entries.some((entry) => entry.subject) ? [label] : [],
    flashes,
    entries,
  };
  const hash = `hash-${id}`;
  const media = { mimeType: 'video/mp4', width: 1280, height: 720, initByteLength: 0, fragments: [] };
  return {
    clip: { id, hash, shotIndex: 0, topic, title: id },
    footage: { header: { hash, fps, frameCount, shots: [shot], media, credit: null }, frame },
  };
}

/** `clips` for a `library` input, and the `footage` lookup for an engine. */
export function makeLibrary(descriptions) {
  const made = descriptions.map(makeFootage);
  const byHash = new Map(made.map(({ clip, footage }) => [clip.hash, footage]));
  return { clips: made.map(({ clip }) => clip), footage: (hash) => byHash.get(hash) };
}

/** Four topics from dark to bright, with ids such as `dolphin-0`. */
export function animalLibrary(clipsPerTopic = 4) {
  const topics = { dolphin: 0.04, tiger: 0.12, eagle: 0.3, bear: 0.55 };
  return makeLibrary(
    Object.entries(topics).flatMap(([topic, luminance]) =>
      Array.from({ length: clipsPerTopic }, (_, index) => ({
        id: `${topic}-${index}`,
        luminance: luminance * (0.8 + 0.15 * (index % 4)),
        action: 0.1 + 0.2 * (index % 4),
      })),
    ),
  );
}
