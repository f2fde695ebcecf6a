import type { SessionWindow } from '../../server/messages.js';
import { make, place } from '../dom.js';

const TRAIL_S = 0.8;
/** Older gaze than this is no longer where the eyes are. */
const FRESH_S = 0.2;
const SIZE_PX = { width: 960, height: 540 };

/** The gaze point, and the path that led to it. */
export class GazeTrail {
  private readonly trail = make('canvas', SIZE_PX);
  private readonly point = make('div', { id: 'gaze-point', hidden: true });

  constructor(stage: HTMLElement) {
    stage.append(this.trail, this.point);
  }

  draw(gaze: SessionWindow['gaze'], timeS: number): void {
    const recent = gaze.filter(([atS]) => atS <= timeS && atS > timeS - TRAIL_S);
    const context = this.trail.getContext('2d')!;
    context.clearRect(0, 0, SIZE_PX.width, SIZE_PX.height);
    Object.assign(context, { lineWidth: 3, lineCap: 'round', strokeStyle: '#ff4d6d' });
    recent.forEach(([atS, x, y], index) => {
      const [beforeS, fromX, fromY] = recent[index - 1] ?? [atS, x, y];
      if (atS - beforeS > FRESH_S) return;
      context.globalAlpha = 1 - (timeS - atS) / TRAIL_S;
      context.beginPath();
      context.moveTo(fromX * SIZE_PX.width, fromY * SIZE_PX.height);
      context.lineTo(x * SIZE_PX.width, y * SIZE_PX.height);
      context.stroke();
    });
    const [atS = -Infinity, left = 0, top = 0] = recent.at(-1) ?? [];
    place(this.point, { left, top }).hidden = timeS - atS > FRESH_S;
  }
}
