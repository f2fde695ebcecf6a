// A step that has begun cannot be undone, so footage that fails in the middle of one is stood in for until its
// clips are off the screen. The log keeps each loss, and a replay meets the same stand-ins.
import {
  type Footage,
  type FootageHeader,
  type FootageLookup,
  type FrameData,
  GRID_COLUMNS,
  GRID_ROWS,
} from '../fvid/footage.js';
import type { EngineInput } from './messages.js';

/** This frame could not be read, and no later reading of its footage was tried. */
export interface FootageLoss {
  hash: string;
  frame: number;
}

/** With the losses that its step met. */
export type LoggedInput = EngineInput & { losses?: FootageLoss[] };

export function tolerantFootage(lookUp: FootageLookup, onLoss?: (loss: FootageLoss) => void): FootageLookup {
  return withStandIns(lookUp, (footage, loss) => {
    try {
      return footage.frame(loss.frame);
    } catch {
      onLoss?.(loss);
      return null;
    }
  });
}

/** `losses` gives those of the input that is being replayed. */
export function footageAsLogged(lookUp: FootageLookup, losses: () => LoggedInput['losses']): FootageLookup {
  return withStandIns(lookUp, (footage, { hash, frame }) =>
    losses()?.some((loss) => loss.hash === hash && loss.frame === frame) ? null : footage.frame(frame),
  );
}

function withStandIns(
  lookUp: FootageLookup,
  read: (footage: Footage, place: FootageLoss) => FrameData | null,
): FootageLookup {
  const lostHashes = new Set<string>();
  return (hash) => {
    const footage = lookUp(hash);
    return {
      header: footage.header,
      frame(frame) {
        const data = lostHashes.has(hash) ? null : read(footage, { hash, frame });
        if (!data) lostHashes.add(hash);
        return data ?? standIn(footage.header, frame);
      },
    };
  };
}

/** From the keyframe before it, which the header describes. */
function standIn({ shots }: FootageHeader, frame: number): FrameData {
  const { entries, action } = shots.findLast(({ fromFrame }) => fromFrame <= frame) ?? shots[0]!;
  const { histogram, luminance } = entries.findLast((entry) => entry.frame <= frame) ?? entries[0]!;
  const luminanceGrid = new Float32Array(GRID_COLUMNS * GRID_ROWS).fill(luminance);
  return { histogram, luminance, luminanceGrid, motion: action, objects: [] };
}
