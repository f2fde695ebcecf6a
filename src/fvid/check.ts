import { z } from 'zod';
import { HISTOGRAM_LENGTH } from './block.js';
import { creditText } from './credit.js';
import type { FvidHeader } from './header.js';

const line = z.string().transform(creditText);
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
      histogram: z
        .instanceof(Float32Array)
        .refine((bins) => bins.length === HISTOGRAM_LENGTH && bins.every((bin) => bin >= 0)),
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

/** The first field of a header that is not as docs/fvid.md says, or null. */
export function fieldProblem(header: FvidHeader): string | null {
  const issue = headerSchema.safeParse(header).error?.issues[0];
  return issue ? `its header's ${issue.path.join('.')} is wrong (${issue.message})` : null;
}
