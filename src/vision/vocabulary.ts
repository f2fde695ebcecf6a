import { ANIMAL_CLASS_COUNT, ANIMAL_GROUPS, BIRDS, LOOK_ALIKES, readGroups, ROLES } from './animal-names.js';

/** Something that an animal is called when nothing more is sure. */
export const SOME_ANIMAL = 'animal';
/** The share of its own classes' vote at which a name gets all the votes of its look-alikes. */
const CLAIMING_VOTE = 0.2;
const PLAIN_WORDS: Record<string, string> = {
  people: 'person',
  human: 'person',
  wolves: 'wolf',
  geese: 'goose',
  mice: 'mouse',
};

/** In lower case with single spaces, as labels are stored. */
export function plainLabel(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/[\s_]+/g, ' ')
    .trim();
}

/** The names in use: every animal, the detector's own classes, and those that were asked for or taught. */
export class Vocabulary {
  /** Asked for or taught. These come first as a shot's main object. */
  readonly wanted = new Set<string>();
  /** For each ImageNet class that has a name in use. */
  private readonly names: string[];
  private readonly birdClasses = readGroups(BIRDS)[0]![1];
  private readonly lookAlikes = readGroups(LOOK_ALIKES);

  constructor(
    private readonly detectorClasses: readonly string[],
    imageNetClasses: readonly string[],
    labels: readonly string[] = [],
    taught: readonly string[] = [],
  ) {
    const synonyms = imageNetClasses.map((names) => names.split(',').map(plainLabel));
    this.names = synonyms.slice(0, ANIMAL_CLASS_COUNT).map(([first]) => first!);
    for (const [name, classes] of readGroups(ANIMAL_GROUPS)) for (const id of classes) this.names[id] = name;
    const known = new Set([
      ...this.names,
      ...detectorClasses.map(plainLabel),
      ...Object.keys(ROLES),
      ...taught,
    ]);
    for (const label of taught) this.wanted.add(label);
    for (const label of labels) this.wanted.add(this.learn(plainLabel(label), known, synonyms));
  }

  /** Whether the detector's classes are COCO's, too few to be trusted with animals. */
  get needsNamer(): boolean {
    return this.detectorClasses.includes('giraffe') && this.detectorClasses.includes('toothbrush');
  }

  /** The probability of each name, from that of each ImageNet class. */
  votes(classes: Float32Array): Map<string, number> {
    const votes = new Map<string, number>();
    const add = (name: string, vote: number): void => void votes.set(name, (votes.get(name) ?? 0) + vote);
    this.names.forEach((name, id) => add(name, classes[id] ?? 0));
    for (const [name, ids] of this.lookAlikes) {
      const claim = Math.min(1, (votes.get(name) ?? 0) / CLAIMING_VOTE);
      for (const id of ids.filter((id) => !this.wanted.has(this.names[id]!))) {
        add(name, claim * (classes[id] ?? 0));
        add(this.names[id]!, -claim * (classes[id] ?? 0));
      }
    }
    return votes;
  }

  isAnimal(label: string): boolean {
    const id = this.names.indexOf(label);
    return label === SOME_ANIMAL || label === 'giraffe' || (id >= 0 && id < ANIMAL_CLASS_COUNT);
  }

  isBird(label = ''): boolean {
    return this.birdClasses.includes(this.names.indexOf(label));
  }

  /** How much a label counts towards being the main object: viewers come for the animal, not its keeper. */
  interest(label: string): number {
    if (this.wanted.has(label)) return 3;
    if (label === SOME_ANIMAL || label === 'bird') return 0.3;
    if (this.isAnimal(label) || !this.needsNamer) return 1;
    return label === 'person' ? 0.15 : 0.08;
  }

  private learn(label: string, known: Set<string>, synonyms: string[][]): string {
    const forms = [label, label.replace(/s$/, ''), label.replace(/es$/, ''), label.replace(/ies$/, 'y')];
    if (Object.hasOwn(PLAIN_WORDS, label)) forms.push(PLAIN_WORDS[label]!);
    const name = forms.find((form) => known.has(form));
    if (name) return name;
    for (const form of forms) {
      // "whale" stands for the grey whale and the killer whale.
      const isIt = (synonym: string): boolean => synonym === form || synonym.endsWith(` ${form}`);
      const ids = synonyms.flatMap((names, id) => (names.some(isIt) ? id : []));
      for (const id of ids) this.names[id] = form;
      if (ids.length > 0) return form;
    }
    const words = label.split(' ').filter((word) => word.length > 3);
    const near = [...new Set([...known, ...synonyms.flat()])].filter((name) =>
      words.some((word) => name.split(' ').some((other) => other.startsWith(word.slice(0, 5)))),
    );
    const hint = near.length > 0 ? ` It knows ${near.slice(0, 5).join(', ')}.` : '';
    throw new Error(
      `The detector does not know "${label}".${hint} Put some pictures of it in a folder of that name, ` +
        'and run fovea teach on the folder.',
    );
  }
}
