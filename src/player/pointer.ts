import type { PlayerReport } from '../server/messages.js';
import { byId } from './elements.js';

const REPORT_MS = 30;
/** Letting go of the mouse after a click moves it a little. */
const SETTLE_MS = 1500;
const DELIBERATE_PX = 120;

/** Reports the pointer over the picture. The returned function starts the count of its travel again. */
export function followPointer(report: (report: PlayerReport) => void): () => void {
  const picture = byId('picture');
  let countFromMs = 0;
  let travelPx = 0;
  let latest: PointerEvent | null = null;

  const send = (): void => {
    const event = latest!;
    latest = null;
    const { left, top, width, height } = picture.getBoundingClientRect();
    const onPicture = event.type === 'pointermove' && !(event.target as Element).closest('#controls, #setup');
    const at = onPicture ? { x: (event.clientX - left) / width, y: (event.clientY - top) / height } : null;
    report({ type: 'pointer', at, deliberate: travelPx >= DELIBERATE_PX });
  };
  let last: PointerEvent | null = null;
  const note = (event: PointerEvent): void => {
    if (last && event.timeStamp > countFromMs) {
      travelPx += Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    }
    if (!latest) setTimeout(send, REPORT_MS);
    latest = last = event;
  };
  picture.addEventListener('pointermove', note);
  picture.addEventListener('pointerleave', note);
  return () => {
    countFromMs = performance.now() + SETTLE_MS;
    travelPx = 0;
  };
}
