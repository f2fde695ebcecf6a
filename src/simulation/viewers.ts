import { existsSync } from 'node:fs';
import { builtInViewer, VIEWER_KINDS, type ViewerKind } from './built-in-viewers.js';
import { loadViewerModule } from './viewer-module.js';
import type { ViewerFactory } from './viewer.js';

export const VIEWER_NAMES = Object.keys(VIEWER_KINDS);

/** A built-in viewer by its name, or a viewer module by its path. */
export async function loadViewer(nameOrModulePath: string): Promise<ViewerFactory> {
  const name = nameOrModulePath.trim().toLowerCase();
  const kind = Object.entries<ViewerKind>(VIEWER_KINDS).find(([known]) => known === name)?.[1];
  if (kind) return (setup) => builtInViewer(kind, setup);
  if (existsSync(nameOrModulePath)) return loadViewerModule(nameOrModulePath);
  throw new Error(
    `There is no viewer "${nameOrModulePath}". Give the path of a viewer module, or one of: ${VIEWER_NAMES.join(', ')}.`,
  );
}
