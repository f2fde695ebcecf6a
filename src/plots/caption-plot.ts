import { clamp } from '../math/scalar.js';
import { fixed, signed } from '../text/numbers.js';
import type { Canvas2d } from './canvas.js';

export const CAPTION_PLOT_WIDTH_PX = 1280;
export const PLOT_MARGIN_PX = 24;
const WORDS_LEFT_PX = 210;
const LINE_PX = 52;
const HEAD_PX = 72;
const PADDING_PX = 7;
const MOST_CAPTIONS = 20;
/** A word with this much support, in nats, has the full colour. */
const FULL_COLOUR_AT = 4;
const [SUPPORTED, OPPOSED] = [
  [70, 160, 235],
  [245, 140, 50],
];
const [INK, QUIET] = ['#1c2330', '#566070'];
const [WORD_FONT, SMALL_FONT] = ['19px sans-serif', '13px sans-serif'];
const [nats, roughNats] = [signed(fixed(2)), signed(fixed(1))];

interface Numbers {
  score: number;
  support: number;
}

export interface PlottedCaption extends Numbers {
  words: (Numbers & { word: string })[];
  demoted: string | null;
}

/** Blue for a word that the gaze view makes likelier, and orange for one that it makes less likely. */
function supportColour(support: number): string {
  const strength = clamp(Math.abs(support) / FULL_COLOUR_AT, 0, 1);
  const channels = (support > 0 ? SUPPORTED : OPPOSED)!.map((level) =>
    Math.round(244 + strength * (level - 244)),
  );
  return `rgb(${channels.join(',')})`;
}

/** Wraps ranked captions into lines, which says how tall their list is before it is drawn. */
export function layOutCaptions(
  ruler: Canvas2d,
  captions: readonly PlottedCaption[],
): { heightPx: number; draw(canvas: Canvas2d): void } {
  ruler.font = WORD_FONT;
  const rightPx = CAPTION_PLOT_WIDTH_PX - PLOT_MARGIN_PX;
  let y = HEAD_PX;
  const rows = captions.slice(0, MOST_CAPTIONS).map((caption) => {
    const top = y;
    let x = WORDS_LEFT_PX;
    const boxes = caption.words.map((word) => {
      const width = clamp(ruler.measureText(word.word).width + 2 * PADDING_PX, 36, rightPx - WORDS_LEFT_PX);
      if (x + width > rightPx) [x, y] = [WORDS_LEFT_PX, y + LINE_PX];
      x += width + 3;
      return { ...word, left: x - width - 3, top: y, width };
    });
    y += LINE_PX + (caption.demoted ? 26 : 8);
    return { ...caption, top, bottom: y, boxes };
  });
  const more = captions.length - rows.length;

  function draw(canvas: Canvas2d): void {
    const write = (
      text: string,
      x: number,
      top: number,
      font: string,
      colour: string,
      align = 'left',
    ): void => {
      Object.assign(canvas, { font, fillStyle: colour, textAlign: align, textBaseline: 'middle' });
      canvas.fillText(text, x, top, rightPx - WORDS_LEFT_PX);
    };
    const key =
      'Blue words are supported by what was looked at, and orange ones are spoken against. ' +
      'Under each word is its score. The lowest sum among supported captions wins.';
    write(key, WORDS_LEFT_PX, 20, SMALL_FONT, QUIET);
    write('score', 110, HEAD_PX - 16, SMALL_FONT, QUIET, 'right');
    write('support', 185, HEAD_PX - 16, SMALL_FONT, QUIET, 'right');
    rows.forEach(({ score, support, demoted, top, bottom, boxes }, rank) => {
      const [font, colour] = [
        (rank === 0 && !demoted ? 'bold ' : '') + '17px sans-serif',
        demoted ? QUIET : INK,
      ];
      write(String(rank + 1), PLOT_MARGIN_PX, top + 15, font, colour);
      write(nats(score), 110, top + 15, font, colour, 'right');
      write(nats(support), 185, top + 15, font, colour, 'right');
      for (const box of boxes) {
        canvas.fillStyle = supportColour(box.support);
        canvas.fillRect(box.left, box.top, box.width, 30);
        write(box.word, box.left + box.width / 2, box.top + 15, WORD_FONT, INK, 'center');
        write(roughNats(box.score), box.left + box.width / 2, box.top + 40, SMALL_FONT, QUIET, 'center');
      }
      if (demoted) write(`Demoted: ${demoted}.`, WORDS_LEFT_PX, bottom - 20, SMALL_FONT, '#a33c00');
    });
    if (more > 0) write(`… and ${more} more`, WORDS_LEFT_PX, y + 8, SMALL_FONT, QUIET);
  }
  return { heightPx: y + PLOT_MARGIN_PX, draw };
}
