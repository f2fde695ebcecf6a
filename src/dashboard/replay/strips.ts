import { STEPS_PER_S } from '../../gaze/step.js';
import { clamp } from '../../math/scalar.js';
import { MOVEMENT_COLOURS } from '../../plots/movement-colours.js';
import type { SessionWindow } from '../../server/messages.js';
import { make, place } from '../dom.js';
import type { Story } from './story.js';

export interface Span {
  fromS: number;
  toS: number;
}

const MARKED_NOTES = ['note', 'alarm', 'control', 'rating'];

export function shareOf(timeS: number, { fromS, toS }: Span): number {
  return clamp((timeS - fromS) / (toS - fromS || 1), 0, 1);
}

export function painted(element: HTMLElement, colour: string): HTMLElement {
  element.style.background = colour;
  return element;
}

export function clipBars(story: Story, span: Span, isNamed: boolean): HTMLElement[] {
  return story.showings
    .filter(({ timeS, toS }) => toS > span.fromS && timeS < span.toS)
    .map(
      ({
        cut: {
          choice: { clip },
        },
        timeS,
        toS,
      }) => {
        const element = bar(timeS, toS, span, `var(${story.colourOf(clip.topic)})`);
        if (isNamed) element.append(make('span', {}, `${clip.topic} · ${clip.title}`));
        return element;
      },
    );
}

export function noteMarks({ outline }: Story, span: Span): HTMLElement[] {
  return outline.notes
    .filter(({ kind, timeS }) => MARKED_NOTES.includes(kind) && timeS >= span.fromS && timeS <= span.toS)
    .map(({ timeS }) => place(make('div', { className: 'mark' }), { left: shareOf(timeS, span) }));
}

export function movementBars({ timeS, movement }: SessionWindow, span: Span): HTMLElement[] {
  const runs: (Span & { colour: string })[] = [];
  movement.forEach((kind, step) => {
    const colour = MOVEMENT_COLOURS[kind];
    const last = runs.at(-1);
    if (last && last.colour === colour) last.toS = timeS[step]!;
    else runs.push({ colour, fromS: timeS[step]! - 1 / STEPS_PER_S, toS: timeS[step]! });
  });
  return runs.map(({ fromS, toS, colour }) => bar(fromS, toS, span, colour));
}

function bar(fromS: number, toS: number, span: Span, colour: string): HTMLElement {
  const left = shareOf(fromS, span);
  return place(painted(make('div', { className: 'stretch' }), colour), {
    left,
    width: shareOf(toS, span) - left,
  });
}
