import { extent, nice, ticks } from 'd3-array';
import type { Interval } from '../math/interval.js';
import { percent } from '../text/numbers.js';
import type { Canvas2d } from './canvas.js';

export const COMPARISON_SIZE_PX = { width: 1280, height: 560 };

interface Stretch {
  enjoyment: Interval | null;
  topicShare: Record<string, Interval>;
}

export interface Comparison {
  title: string;
  minutes: number;
  policies: (Stretch & { policy: string; timeline: (Stretch & { fromS: number })[] })[];
}

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const REFERENCE_COLOURS = new Map([
  ['random', '#8a8f98'],
  ['oracle', '#1c1e22'],
]);
const [INK, GRID] = ['#30343b', '#e6e8ec'];
const [TOP, BOTTOM] = [125, 495];
const TIME_PANEL = { left: 70, right: 740 };
const TOPIC_PANEL = { left: 900, right: 1245 };
const MOST_TOPICS = 10;

/** Each policy's course over the session, and its share of time by topic, with 95% intervals. */
export function drawComparison(canvas: Canvas2d, comparison: Comparison): void {
  const colours = comparison.policies.map(
    ({ policy }, index) => REFERENCE_COLOURS.get(policy) ?? COLOURS[index % COLOURS.length]!,
  );
  const first = comparison.policies[0]!;
  const topics = Object.keys(first.topicShare)
    .sort((a, b) => first.topicShare[b]!.mean - first.topicShare[a]!.mean)
    .slice(0, MOST_TOPICS);
  write(canvas, comparison.title, TIME_PANEL.left, 32, 'left', 'bold 19px', 1170);
  let x = TIME_PANEL.left;
  comparison.policies.forEach(({ policy }, index) => {
    canvas.fillStyle = colours[index]!;
    canvas.fillRect(x, 62, 20, 5);
    write(canvas, policy, x + 27, 64, 'left', '14px', 220);
    x += 55 + Math.min(220, canvas.measureText(policy).width);
  });
  drawCourses(canvas, comparison, colours, topics[0]!);
  drawShares(canvas, comparison, colours, topics);
}

/** Shows true enjoyment or, for a viewer who does not tell it, the share of the topic that was played most. */
function drawCourses(
  canvas: Canvas2d,
  { policies, minutes }: Comparison,
  colours: string[],
  topic: string,
): void {
  const isTold = policies.every(({ timeline }) => timeline.every(({ enjoyment }) => enjoyment));
  const courses = policies.map(({ timeline }) =>
    timeline.map(({ fromS, enjoyment, topicShare }, index) => {
      const { mean, low, high } = isTold ? enjoyment! : topicShare[topic]!;
      const toS = timeline[index + 1]?.fromS ?? 60 * minutes;
      return { minute: (fromS + toS) / 120, mean, low: low ?? mean, high: high ?? mean };
    }),
  );
  const { left, right } = TIME_PANEL;
  const across = axis([0, minutes], left, right);
  const up = axis(
    courses.flat().flatMap(({ low, high }) => [0, low, high]),
    BOTTOM,
    TOP,
  );
  write(canvas, isTold ? 'True enjoyment' : `Share of time on ${topic}`, left, TOP - 22, 'left', 'bold 15px');
  write(canvas, 'Minutes', (left + right) / 2, BOTTOM + 42, 'center');
  for (const tick of across.ticks) write(canvas, `${tick}`, across.at(tick), BOTTOM + 17, 'center');
  for (const tick of up.ticks) {
    stroke(
      canvas,
      [
        [left, up.at(tick)],
        [right, up.at(tick)],
      ],
      GRID,
      1,
    );
    write(canvas, `${tick}`, left - 10, up.at(tick), 'right');
  }
  courses.forEach((course, index) => {
    const edge = (field: 'mean' | 'low' | 'high'): Spot[] =>
      course.map((point) => [across.at(point.minute), up.at(point[field])]);
    trace(canvas, [...edge('low'), ...edge('high').reverse()]);
    canvas.fillStyle = `${colours[index]}30`;
    canvas.fill();
    stroke(canvas, edge('mean'), colours[index]!, 2.5);
    if (course.length === 1) dot(canvas, edge('mean')[0]!, colours[index]!);
  });
}

function drawShares(canvas: Canvas2d, { policies }: Comparison, colours: string[], topics: string[]): void {
  const { left, right } = TOPIC_PANEL;
  const shares = policies.flatMap(({ topicShare }) => topics.map((topic) => topicShare[topic]!));
  const across = axis([0, ...shares.map(({ mean, high }) => Math.min(1, high ?? mean))], left, right);
  write(canvas, 'Share of time', left, TOP - 22, 'left', 'bold 15px');
  for (const tick of across.ticks) {
    stroke(
      canvas,
      [
        [across.at(tick), TOP],
        [across.at(tick), BOTTOM],
      ],
      GRID,
      1,
    );
    write(canvas, percent(tick), across.at(tick), BOTTOM + 17, 'center');
  }
  const rowPx = (BOTTOM - TOP) / topics.length;
  const stepPx = Math.min(13, rowPx / (policies.length + 1));
  topics.forEach((topic, row) => {
    const middle = TOP + rowPx * (row + 0.5);
    write(canvas, topic, left - 14, middle, 'right', '14px', 125);
    policies.forEach(({ topicShare }, index) => {
      const { mean, low, high } = topicShare[topic]!;
      const y = middle + stepPx * (index - (policies.length - 1) / 2);
      stroke(
        canvas,
        [
          [across.at(Math.max(0, low ?? mean)), y],
          [across.at(Math.min(1, high ?? mean)), y],
        ],
        colours[index]!,
        2,
      );
      dot(canvas, [across.at(mean), y], colours[index]!);
    });
  });
}

type Spot = [x: number, y: number];

function axis(
  values: number[],
  fromPx: number,
  toPx: number,
): { ticks: number[]; at(value: number): number } {
  const [least, most] = extent(values) as [number, number];
  const [low, high] = nice(least, most > least ? most : least + 1, 6);
  return {
    ticks: ticks(low, high, 6),
    at: (value) => fromPx + ((toPx - fromPx) * (value - low)) / (high - low),
  };
}

function trace(canvas: Canvas2d, spots: Spot[]): void {
  canvas.beginPath();
  spots.forEach((spot, index) => (index ? canvas.lineTo(...spot) : canvas.moveTo(...spot)));
}

function stroke(canvas: Canvas2d, spots: Spot[], colour: string, widthPx: number): void {
  trace(canvas, spots);
  canvas.strokeStyle = colour;
  canvas.lineWidth = widthPx;
  canvas.stroke();
}

function dot(canvas: Canvas2d, spot: Spot, colour: string): void {
  canvas.beginPath();
  canvas.arc(...spot, 4, 0, 2 * Math.PI);
  canvas.fillStyle = colour;
  canvas.fill();
}

function write(
  canvas: Canvas2d,
  text: string,
  x: number,
  y: number,
  align: string,
  font = '13px',
  widthPx = 600,
): void {
  canvas.font = `${font} sans-serif`;
  canvas.textAlign = align;
  canvas.textBaseline = 'middle';
  canvas.fillStyle = INK;
  canvas.fillText(text, x, y, widthPx);
}
