import { openTable } from '../../../files/table.js';
import { checkClassNames, MOST_CLASSES } from '../label.js';

const MOST_DESCRIPTION_CHARACTERS = 2000;
const NAME_COLUMNS = ['activity', 'class', 'name'];

export interface ActivityClass {
  name: string;
  /** What the person does, or how their gaze moves. It may be empty. */
  description: string;
}

/** Each under the names that data sets give it. */
const KNOWN: [names: string[], description: string][] = [
  [['browsing', 'browse'], 'Looking through web pages: skimming headlines and pictures, and scrolling.'],
  [['playing', 'play'], 'Playing a video game: following a character and glancing at what comes near.'],
  [['reading', 'read'], 'Reading text: small steps along each line, then one long sweep back to the next.'],
  [['searching', 'search'], 'Looking for something: quick, wide jumps in all directions, with short stops.'],
  [
    ['watching', 'watch'],
    'Watching a video: long fixations near the centre, and smooth pursuit of what moves.',
  ],
  [['writing', 'write'], 'Typing text: slow progress along a line, with rereading and glances at the keys.'],
  [
    ['inspection', 'inspecting', 'inspect'],
    'Examining one object closely: short moves among its details, and returns to them.',
  ],
];

/** The paper's six desk tasks. */
export const DESK_CLASSES: readonly ActivityClass[] = KNOWN.slice(0, 6).map(([[name], description]) => ({
  name: name!,
  description,
}));

/** A class for each name, described by `given`, else by what Fovea knows of that name. */
export function describeClasses(
  names: readonly string[],
  given: readonly ActivityClass[] = [],
): ActivityClass[] {
  return names.map((name) => ({
    name,
    description:
      given.find((one) => sameName(one.name, name))?.description ||
      (KNOWN.find(([known]) => known.includes(name.toLowerCase()))?.[1] ?? ''),
  }));
}

/** Whatever the letter case, and with `_` or `-` for a space. */
export function sameName(a: string, b: string): boolean {
  const fold = (name: string): string =>
    name
      .normalize()
      .toLowerCase()
      .replace(/[\s_-]+/g, ' ')
      .trim();
  return fold(a) === fold(b);
}

export function checkClasses(classes: readonly ActivityClass[], source: string): void {
  checkClassNames(
    classes.map(({ name }) => name),
    source,
  );
  const long = classes.find(({ description }) => description.length > MOST_DESCRIPTION_CHARACTERS);
  if (long)
    throw new Error(
      `${source}: the description of ${long.name} is over ${MOST_DESCRIPTION_CHARACTERS} characters.`,
    );
}

/** Reads a table with the columns `activity` and `description`. */
export async function readClasses(path: string): Promise<ActivityClass[]> {
  const table = await openTable(path, {
    expected: 'a table of classes, with the columns activity and description',
    isHeader: (names) => names.includes('description') && NAME_COLUMNS.some((name) => names.includes(name)),
  });
  const [nameAt, descriptionAt] = [table.column(...NAME_COLUMNS), table.column('description')];
  const classes: ActivityClass[] = [];
  for await (const rows of table.rows()) {
    for (const row of rows) {
      const [name, description] = [nameAt, descriptionAt].map((at) =>
        table.text(row, at).replace(/\s+/g, ' '),
      );
      if (!name) throw table.error(row, 'the activity has no name.');
      classes.push({ name, description: description! });
    }
    if (classes.length > MOST_CLASSES) break;
  }
  checkClasses(classes, path);
  return classes;
}
