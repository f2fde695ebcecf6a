import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The default export of a user's file. `kind` names it in the error. */
export async function importDefault(path: string, kind: string): Promise<unknown> {
  try {
    return (await import(pathToFileURL(resolve(path)).href)).default;
  } catch (error) {
    throw new Error(`The ${kind} module ${path} could not be loaded: ${error}`, { cause: error });
  }
}
