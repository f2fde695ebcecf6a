// Who and what is where in a rendered room. Directions are degrees from the wearer's straight ahead:
// yaw grows to the right and pitch upwards.
import { between, oneOf } from '../../../math/draws.js';
import type { Random } from '../../../math/random.js';

export interface Direction {
  yawDeg: number;
  pitchDeg: number;
}

export const SHIRTS = { red: '#b3312c', blue: '#2f56a6', green: '#35793f', yellow: '#d6b02e' };
export type Shirt = keyof typeof SHIRTS;

/** The direction is that of the middle of the face. */
export interface Sitter extends Direction {
  shirt: Shirt;
  /** The head's width. */
  headDeg: number;
  skin: [red: number, green: number, blue: number];
  hair: string;
  hasLongHair: boolean;
}

export type ThingName = 'lamp' | 'clock' | 'cup' | 'map' | 'window' | 'door';

export interface Scene {
  /** From left to right. */
  sitters: Sitter[];
  things: Record<ThingName, Direction>;
}

const SKINS: Sitter['skin'][] = [
  [238, 196, 168],
  [224, 172, 138],
  [198, 142, 104],
  [164, 112, 80],
  [134, 90, 64],
];
const HAIRS = ['#1d1612', '#3a2618', '#5c3a1e', '#8a6a3a', '#77736e'];

export function arrangeScene(random: Random): Scene {
  const seatsDeg = random.uniform() < 0.35 ? [-21, 21] : [-29, 0, 29];
  const shirts = random.shuffle(Object.keys(SHIRTS) as Shirt[]);
  const somewhere = (yawDeg: number, spreadDeg: number, pitchDeg: number): Direction => ({
    yawDeg: yawDeg + between(random, -spreadDeg, spreadDeg),
    pitchDeg: pitchDeg + between(random, -2, 2),
  });
  const [highSide, lowSide] = [oneOf(random, [-1, 1]), oneOf(random, [-1, 1])];
  return {
    sitters: seatsDeg.map((seatDeg, seat) => ({
      ...somewhere(seatDeg, 4, 2),
      shirt: shirts[seat]!,
      headDeg: between(random, 8.5, 10.5),
      skin: oneOf(random, SKINS),
      hair: oneOf(random, HAIRS),
      hasLongHair: random.uniform() < 0.4,
    })),
    things: {
      lamp: somewhere(14 * highSide, 6, 26),
      clock: somewhere(-14 * highSide, 6, 21),
      cup: somewhere(13 * lowSide, 6, -31),
      map: somewhere(-12 * lowSide, 5, -34),
      window: somewhere(-58, 4, 6),
      door: somewhere(58, 4, 0),
    },
  };
}
