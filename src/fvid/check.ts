import { z } from 'zod';
import { HISTOGRAM_LENGTH } from './block.js';
import { oneLine } from './credit.js';
import type { FvidHeader } from './header.js';

const line = z.string().transform(oneLine);
const count = z.int().nonnegative();
const share = z.number().min(0).max(1);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);

export const creditSchema = z.object({
  title: line,
  author: line,
  licence: line,
  licenceUrl: z
    .url({ protocol: /^https?$/ })
    .nullable()
    .default(null),
  sourceUrl: z
    .url({ protocol: /^https?$/ })
    .nullable()
    .default(null),
});

const objectSchema = z.object({
  trackId: count,
  label: z.string(),
  x: share,
  y: share,
  width: share,
  height: share,
});

const shotSchema = z.object({
  fromFrame: count,
  toFrame: count,
  action: share,
  cameraMotion: share,
  luminance: share,
  labels: z.array(z.string()),
  flashes: z.boolean(),
  entries: z.array(
    z.object({
      frame: count,
      histogram: z.instanceof(Float32Array).refine((bins) => bins.length === HISTOGRAM_LENGTH),
      luminance: share,
      subject: objectSchema.nullable(),
    }),
  ),
});

const headerSchema = z.object({
  fps: z.number().positive(),
  frameCount: count,
  origin: z.object({ name: z.string(), sha256: sha256.nullable(), topic: z.string().nullable() }),
  recipe: z.object({ revision: count, maxHeight: count, fps: z.number(), finder: z.string() }),
  credit: creditSchema.nullable(),
  media: z.object({
    mimeType: z.string(),
    width: count,
    height: count,
    byteLength: count,
    sha256,
    initByteLength: count,
    fragments: z.array(z.object({ frame: count, byteOffset: count, byteLength: count })).min(1),
  }),
  shots: z.array(shotSchema),
  labels: z.array(z.string()),
  framesPerBlock: z.int().positive(),
  blockByteLengths: z.array(count),
});

/** The first rule of docs/fvid.md that a header breaks, or null. */
export function headerProblem(header: FvidHeader): string | null {
  const issue = headerSchema.safeParse(header).error?.issues[0];
  if (issue) return `its header's ${issue.path.join('.')} is wrong (${issue.message})`;
  const { frameCount, media, shots } = header;
  if (header.blockByteLengths.length !== Math.ceil(frameCount / header.framesPerBlock)) {
    return 'its blocks do not cover its frames';
  }
  const fragmentsJoin = media.fragments.every(({ frame, byteOffset, byteLength }, index) => {
    const next = media.fragments[index + 1] ?? { frame: frameCount, byteOffset: media.byteLength };
    return frame < next.frame && byteOffset + byteLength === next.byteOffset;
  });
  const first = media.fragments[0]!;
  if (!fragmentsJoin || first.frame !== 0 || first.byteOffset !== media.initByteLength) {
    return 'its fragments do not cover the video';
  }
  const keyframes = new Set(media.fragments.map(({ frame }) => frame));
  for (const [index, { fromFrame, toFrame, entries }] of shots.entries()) {
    if (fromFrame >= toFrame || toFrame > (shots[index + 1]?.fromFrame ?? frameCount)) {
      return `shot ${index} is out of order`;
    }
    const entriesFit = entries.every(
      ({ frame }, at) => keyframes.has(frame) && frame < (entries[at + 1]?.frame ?? toFrame),
    );
    if (!entriesFit || entries[0]?.frame !== fromFrame) return `shot ${index} has a wrong entry point`;
  }
  return null;
}
