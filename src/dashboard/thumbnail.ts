import { make } from './dom.js';

/** Decoration: the clip's name always stands beside it. One that cannot be had leaves a plain tile. */
export function thumbnail(hash: string, frame: number): HTMLElement {
  const image = make('img', { alt: '', loading: 'lazy', draggable: false, onerror: () => image.remove() });
  image.src = `/api/thumbnail/${hash}/${frame}`;
  return make('span', { className: 'thumb' }, image);
}

export function middleFrame({ fromFrame, toFrame }: { fromFrame: number; toFrame: number }): number {
  return Math.floor((fromFrame + toFrame) / 2);
}
