import type { Box } from '../../fvid/footage.js';
import type { Point } from '../../gaze/sample.js';
import { clamp } from '../../math/scalar.js';
import { boxElement, make } from '../dom.js';

const SMALLEST = 0.02;
const KEY_STEP = 0.01;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The box that is being edited. Drag it or its corner, drag beside it to draw it anew, or use the arrow keys. */
export class BoxHandle {
  private box: Box | null = null;
  private readonly label = make('span');
  private readonly corner = make('i');
  private readonly button = make('button', { className: 'box by-hand chosen' }, this.label, this.corner);
  private readonly layer = make('div', { className: 'overlay drawing', hidden: true }, this.button);

  constructor(stage: HTMLElement, onChange: (box: Box) => void) {
    stage.append(this.layer);
    this.button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      onChange(
        (event.shiftKey ? resized : moved)(this.box!, { x: arrow.x * KEY_STEP, y: arrow.y * KEY_STEP }),
      );
    };
    this.layer.onpointerdown = (down) => {
      const [box, from] = [this.box!, this.pointOf(down)];
      const change = down.target === this.corner ? resized : down.target === this.layer ? null : moved;
      this.layer.setPointerCapture(down.pointerId);
      this.layer.onpointermove = (move) => {
        const to = this.pointOf(move);
        const by = { x: to.x - from.x, y: to.y - from.y };
        if (change) onChange(change(box, by));
        // A slip of a click draws nothing.
        else if (Math.min(Math.abs(by.x), Math.abs(by.y)) >= SMALLEST) onChange(between(from, to));
      };
    };
    this.layer.onlostpointercapture = () => (this.layer.onpointermove = null);
  }

  /** `isPresent` is false at a frame that the box does not last to. */
  show(box: Box | null, label = '', isPresent = true): void {
    this.box = box;
    this.layer.hidden = !box;
    if (!box) return;
    boxElement(this.button, box).classList.toggle('absent', !isPresent);
    this.label.textContent = label;
    this.button.ariaLabel = `${label}: arrow keys move this box, and with Shift resize it`;
  }

  focus(): void {
    this.button.focus();
  }

  private pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = this.layer.getBoundingClientRect();
    return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
  }
}

function between(a: Point, b: Point): Box {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

function moved({ x, y, width, height }: Box, by: Point): Box {
  return {
    x: clamp(x + by.x, width / 2, 1 - width / 2),
    y: clamp(y + by.y, height / 2, 1 - height / 2),
    width,
    height,
  };
}

/** By its bottom right corner. */
function resized({ x, y, width, height }: Box, by: Point): Box {
  const start = { x: Math.max(0, x - width / 2), y: Math.max(0, y - height / 2) };
  return between(start, {
    x: clamp(start.x + width + by.x, start.x + SMALLEST, 1),
    y: clamp(start.y + height + by.y, start.y + SMALLEST, 1),
  });
}
