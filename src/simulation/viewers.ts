import { existsSync } from 'node:fs';
import { builtInViewer, VIEWER_KINDS, type ViewerKind } from './built-in-viewers.js';
import type { Physiology } from './model-viewer.js';
import { favourite } from './tastes.js';
import { loadViewerModule } from './viewer-module.js';
import type { ViewerFactory } from './viewer.js';

export const VIEWER_NAMES = Object.keys(VIEWER_KINDS);

const LIKES = 'likes:';

/** A built-in viewer by its name, `likes:<topic>`, or a viewer module by its path. */
export async function loadViewer(nameOrModulePath: string, physiology?: Physiology): Promise<ViewerFactory> {
  const name = nameOrModulePath.trim().toLowerCase();
  const kind = name.startsWith(LIKES)
    ? likerOf(name.slice(LIKES.length).trim())
    : Object.entries<ViewerKind>(VIEWER_KINDS).find(([known]) => known === name)?.[1];
  if (kind) return (setup) => builtInViewer(kind, setup, physiology);
  if (existsSync(nameOrModulePath)) return loadViewerModule(nameOrModulePath);
  const names = [...VIEWER_NAMES, `${LIKES}<topic>`].join(', ');
  throw new Error(
    `There is no viewer "${nameOrModulePath}". Give the path of a viewer module, or one of: ${names}.`,
  );
}

function likerOf(wanted: string): ViewerKind {
  return {
    taste(_random, topics) {
      const topic = topics.find((known) => known.toLowerCase() === wanted);
      if (topic === undefined)
        throw new Error(`There is no topic "${wanted}" to like. The topics are: ${topics.join(', ')}.`);
      return favourite(topic);
    },
  };
}
