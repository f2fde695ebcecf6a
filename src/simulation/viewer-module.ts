import { inspect } from 'node:util';
import { importDefault } from './user-module.js';
import type { Reaction, View, Viewer, ViewerFactory } from './viewer.js';

/** A user's viewer, wrapped so that each of its mistakes names the file, the field and the moment. */
export async function loadViewerModule(path: string): Promise<ViewerFactory> {
  const fault = (problem: string, cause?: unknown): Error =>
    new Error(`The viewer module ${path} ${problem}`, { cause });
  const factory = await importDefault(path, 'viewer');
  if (typeof factory !== 'function') {
    throw fault('must have a default export that takes { seed, topics } and returns { watch }.');
  }

  return ({ seed, topics }) => {
    let viewer: Partial<Viewer> | undefined;
    try {
      viewer = factory({ seed, topics: [...topics] });
    } catch (error) {
      throw fault(`failed to start: ${error}`, error);
    }
    if (typeof viewer?.watch !== 'function') {
      throw fault(`must return { watch } from its default export, and it returned ${inspect(viewer)}.`);
    }
    const checked = viewer as Viewer;
    return {
      watch(view: View): Reaction {
        let reaction: Reaction;
        try {
          // The engine reads the same objects, so the module gets copies.
          reaction = checked.watch({ ...view, objects: view.objects.map((object) => ({ ...object })) });
        } catch (error) {
          throw fault(`failed at ${view.timeS.toFixed(2)} s: ${error}`, error);
        }
        const problem = reactionProblem(reaction);
        if (problem) throw fault(`returned ${inspect(reaction)} at ${view.timeS.toFixed(2)} s. ${problem}`);
        return reaction;
      },
    };
  };
}

function reactionProblem(reaction: Reaction): string | null {
  if (typeof reaction !== 'object' || reaction === null || reaction instanceof Promise) {
    return 'watch must return { x, y, pupilMm, confidence } at once.';
  }
  const { confidence, enjoyment } = reaction;
  if (!Number.isFinite(confidence) || confidence < 0 || confidence > 1) {
    return 'confidence must be a number from 0 to 1.';
  }
  if (enjoyment !== undefined && !Number.isFinite(enjoyment)) return 'enjoyment must be a number, if given.';
  const field = (['x', 'y', 'pupilMm'] as const).find((name) => !Number.isFinite(reaction[name]));
  return field && confidence > 0 ? `${field} must be a number, unless confidence is 0.` : null;
}
