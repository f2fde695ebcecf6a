import type { Home } from '../../../files/home.js';
import { type ClipDetails, Library } from '../../../library/library.js';

export function withLibrary<Result>(home: Home, use: (library: Library) => Result): Result {
  const library = new Library(home);
  try {
    return use(library);
  } finally {
    library.close();
  }
}

/** The user's clips, and the demo's while those are what plays. */
export function listedClips(
  library: Library,
  home: Home,
  withDemo: boolean,
): (ClipDetails & { isDemo: boolean })[] {
  const demo = withDemo ? library.details({ under: home.demo }) : [];
  return [
    ...library.details().map((clip) => ({ ...clip, isDemo: false })),
    ...demo.map((clip) => ({ ...clip, isDemo: true })),
  ];
}
