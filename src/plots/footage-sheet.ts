// A contact sheet: a colour strip of the whole video, and below it a row of pictures with tracks for each shot.
import { type Footage, HISTOGRAM_BINS, type Shot } from '../fvid/footage.js';
import type { Canvas2d } from './canvas.js';

export const THUMBNAIL = { width: 256, height: 144 };
const COLUMNS = 5;
const MOST_ROWS = 30;
const MARGIN_PX = 16;
const GAP_PX = 4;
const CAPTION_PX = 26;
const STRIP = { top: 44, height: 48, lightHeight: 36 };
const ROWS_TOP_PX = STRIP.top + STRIP.height + STRIP.lightHeight + 28;
const INNER_WIDTH_PX = COLUMNS * (THUMBNAIL.width + GAP_PX) - GAP_PX;
const TRAIL_S = 2;
const TRACK_COLOURS = ['#ffd60a', '#00e5ff', '#ff5fa2', '#7dff6b', '#ff9f40', '#c3a6ff'];

export interface Sheet {
  widthPx: number;
  heightPx: number;
  rows: { shot: Shot; shotIndex: number; frames: number[] }[];
}

/** Of very many shots, an even sample is shown. */
export function layOutSheet({ header: { shots } }: Footage): Sheet {
  const rowCount = Math.min(MOST_ROWS, shots.length);
  const rows = Array.from({ length: rowCount }, (_, row) => {
    const shotIndex = Math.floor((row * shots.length) / rowCount);
    const shot = shots[shotIndex]!;
    const step = (shot.toFrame - 1 - shot.fromFrame) / (COLUMNS - 1);
    const frames = Array.from({ length: COLUMNS }, (_, column) => shot.fromFrame + Math.round(column * step));
    return { shot, shotIndex, frames };
  });
  const heightPx = ROWS_TOP_PX + rowCount * (CAPTION_PX + THUMBNAIL.height) + MARGIN_PX;
  return { widthPx: INNER_WIDTH_PX + 2 * MARGIN_PX, heightPx, rows };
}

/** `drawPicture` fills a THUMBNAIL at the context's origin with that frame, over black. */
export function drawSheet(
  context: Canvas2d,
  footage: Footage,
  title: string,
  drawPicture: (frame: number) => void,
): void {
  const { fps } = footage.header;
  write(context, title, MARGIN_PX, 30, 'bold 16px');
  drawStrip(context, footage);
  layOutSheet(footage).rows.forEach(({ shot, shotIndex, frames }, row) => {
    const top = ROWS_TOP_PX + row * (CAPTION_PX + THUMBNAIL.height) + CAPTION_PX;
    write(context, `Shot ${shotIndex}: ${describeShot(shot, fps)}`, MARGIN_PX, top - 6, '13px');
    frames.forEach((frame, column) => {
      context.save();
      context.translate(MARGIN_PX + column * (THUMBNAIL.width + GAP_PX), top);
      context.beginPath();
      context.rect(0, 0, THUMBNAIL.width, THUMBNAIL.height);
      context.clip();
      context.fillStyle = '#000';
      context.fill();
      drawPicture(frame);
      drawTracks(context, footage, frame, Math.max(shot.fromFrame, frame - Math.round(TRAIL_S * fps)));
      context.restore();
    });
  });
}

export function describeShot(shot: Shot, fps: number): string {
  return [
    `${(shot.fromFrame / fps).toFixed(2)} to ${(shot.toFrame / fps).toFixed(2)} s`,
    `light ${shot.luminance.toFixed(2)}`,
    `action ${shot.action.toFixed(2)}`,
    `camera ${shot.cameraMotion.toFixed(2)}`,
    ...shot.labels,
    ...(shot.flashes ? ['FLASHES'] : []),
  ].join(', ');
}

function drawStrip(context: Canvas2d, footage: Footage): void {
  const { frameCount, fps, shots } = footage.header;
  const floor = STRIP.top + STRIP.height + STRIP.lightHeight;
  for (let x = 0; x < INNER_WIDTH_PX; x++) {
    const { histogram, luminance } = footage.frame(Math.floor((x * frameCount) / INNER_WIDTH_PX));
    context.fillStyle = meanColour(histogram);
    context.fillRect(MARGIN_PX + x, STRIP.top, 1, STRIP.height);
    const heightPx = Math.sqrt(luminance) * (STRIP.lightHeight - 2);
    context.fillStyle = '#bbb';
    context.fillRect(MARGIN_PX + x, floor - heightPx, 1, heightPx);
  }
  context.fillStyle = '#d00';
  for (const { fromFrame } of shots) {
    const x = Math.round((fromFrame * INNER_WIDTH_PX) / frameCount);
    context.fillRect(MARGIN_PX + x, STRIP.top + STRIP.height, 1, STRIP.lightHeight);
  }
  const legend = `Mean colour, light (grey) and the start of each shot (red), over ${(frameCount / fps).toFixed(1)} s`;
  write(context, legend, MARGIN_PX, floor + 16, '12px');
}

function drawTracks(context: Canvas2d, footage: Footage, frame: number, trailFromFrame: number): void {
  const { width, height } = THUMBNAIL;
  context.lineWidth = 1.5;
  for (const object of footage.frame(frame).objects) {
    const colour = TRACK_COLOURS[object.trackId % TRACK_COLOURS.length]!;
    const [left, top] = [(object.x - object.width / 2) * width, (object.y - object.height / 2) * height];
    context.strokeStyle = colour;
    context.strokeRect(left, top, object.width * width, object.height * height);
    context.beginPath();
    for (let earlier = trailFromFrame; earlier <= frame; earlier++) {
      const then = footage.frame(earlier).objects.find(({ trackId }) => trackId === object.trackId);
      if (then) context.lineTo(then.x * width, then.y * height);
    }
    context.stroke();
    const tag = `${object.label} ${object.trackId}`;
    context.font = '10px sans-serif';
    context.fillStyle = colour;
    context.fillRect(left, top, context.measureText(tag).width + 4, 12);
    write(context, tag, left + 2, top + 9, '10px');
  }
}

function meanColour(histogram: Float32Array): string {
  const levels = [0, 1, 2].map((channel) =>
    histogram
      .subarray(channel * HISTOGRAM_BINS, (channel + 1) * HISTOGRAM_BINS)
      .reduce((mean, share, bin) => mean + (share * (bin + 0.5) * 256) / HISTOGRAM_BINS, 0),
  );
  return `rgb(${levels.map(Math.round).join(',')})`;
}

function write(context: Canvas2d, text: string, x: number, y: number, font: string): void {
  context.font = `${font} sans-serif`;
  context.fillStyle = '#111';
  context.fillText(text, x, y, INNER_WIDTH_PX);
}
