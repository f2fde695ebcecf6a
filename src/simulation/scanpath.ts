import type { Point } from '../gaze/sample.js';
import { around, between } from '../math/draws.js';
import type { Random } from '../math/random.js';
import { clamp } from '../math/scalar.js';
import { LOOKS_PER_S, SCREEN_DEG, type SeenObject, type View } from './viewer.js';
import { Wander } from './wander.js';

// Log odds that a fixation goes to an object. Enjoyment is one term among several of like size, so that
// dwell separates a liked clip from others by just under one standard deviation.
const OBJECT_ODDS = 0.1;
const PERSON_SD = 0.4;
const MOOD_SD = 0.6;
const CLIP_SD = 0.3;
const ENJOYMENT_ODDS = 0.83;

const MOOD_MEMORY_S = 12;
const FIXATION_S = 0.47;
const CUT_REACTION_S = 0.22;
const SACCADE_LOOKS = 3;
const GLANCE_AWAY_SHARE = 0.05;
const PURSUIT_LAG_S = 0.12;
/** An object that seems to move further than this in one frame is another object. */
const LARGEST_STEP = 0.12;
const CALIBRATION_ERROR_DEG = 0.6;
const JITTER_DEG = 0.06;

/** Where one person looks: fixations on the scene, pursuit of objects, saccades between, and glances away. */
export class Scanpath {
  private readonly eye = { x: 0.5, y: 0.5 };
  private readonly aim = { x: 0.5, y: 0.5 };
  private readonly errorDeg: Point;
  private readonly personOdds: number;
  private readonly mood: Wander;
  private readonly clipOdds = new Map<string | null, number>();
  private followed: SeenObject | null = null;
  private fixationLooksLeft = 0;
  private saccadeLooksLeft = 0;

  constructor(private readonly random: Random) {
    this.errorDeg = {
      x: CALIBRATION_ERROR_DEG * random.normal(),
      y: CALIBRATION_ERROR_DEG * random.normal(),
    };
    this.personOdds = OBJECT_ODDS + PERSON_SD * random.normal();
    this.mood = new Wander(random, MOOD_SD, MOOD_MEMORY_S);
  }

  noticeCut(): void {
    this.followed = null;
    this.fixationLooksLeft = Math.round(around(this.random, CUT_REACTION_S, 0.25) * LOOKS_PER_S);
  }

  /** The measured gaze one look later. */
  next(view: View, enjoyment: number): Point {
    const mood = this.mood.next();
    if (this.followed) this.follow(this.followed, view.objects);
    if (--this.fixationLooksLeft <= 0) this.chooseTarget(view, mood + ENJOYMENT_ODDS * enjoyment);
    const share = this.saccadeLooksLeft > 0 ? 1 / this.saccadeLooksLeft-- : 1 / (PURSUIT_LAG_S * LOOKS_PER_S);
    this.eye.x += share * (this.aim.x - this.eye.x);
    this.eye.y += share * (this.aim.y - this.eye.y);
    return {
      x: this.eye.x + (this.errorDeg.x + JITTER_DEG * this.random.normal()) / SCREEN_DEG.width,
      y: this.eye.y + (this.errorDeg.y + JITTER_DEG * this.random.normal()) / SCREEN_DEG.height,
    };
  }

  private follow(last: SeenObject, objects: readonly SeenObject[]): void {
    if (objects.includes(last)) return;
    const step = (object: SeenObject): number => Math.abs(object.x - last.x) + Math.abs(object.y - last.y);
    this.followed = null;
    for (const object of objects) {
      if (step(object) < (this.followed ? step(this.followed) : LARGEST_STEP)) this.followed = object;
    }
    if (!this.followed) return;
    this.aim.x += this.followed.x - last.x;
    this.aim.y += this.followed.y - last.y;
  }

  private chooseTarget({ clipId, objects }: View, momentOdds: number): void {
    const { random, aim } = this;
    this.fixationLooksLeft = SACCADE_LOOKS + Math.round(around(random, FIXATION_S, 0.55) * LOOKS_PER_S);
    this.saccadeLooksLeft = SACCADE_LOOKS;
    if (!this.clipOdds.has(clipId)) this.clipOdds.set(clipId, CLIP_SD * random.normal());
    const odds = Math.exp(this.personOdds + this.clipOdds.get(clipId)! + momentOdds);
    const isDrawnIn = random.uniform() < odds / (1 + odds);
    this.followed = isDrawnIn ? this.pickByArea(objects) : null;
    if (this.followed) {
      aim.x = this.followed.x + this.followed.width * between(random, -0.3, 0.3);
      aim.y = this.followed.y + this.followed.height * between(random, -0.3, 0.3);
    } else if (!isDrawnIn && random.uniform() < GLANCE_AWAY_SHARE) {
      aim.x = random.uniform() < 0.5 ? between(random, -0.4, -0.1) : between(random, 1.1, 1.4);
      aim.y = between(random, 0.3, 1.2);
    } else {
      aim.x = clamp(0.5 + 0.2 * random.normal(), 0.03, 0.97);
      aim.y = clamp(0.48 + 0.19 * random.normal(), 0.03, 0.97);
    }
  }

  private pickByArea(objects: readonly SeenObject[]): SeenObject | null {
    let area = this.random.uniform() * objects.reduce((sum, { width, height }) => sum + width * height, 0);
    return objects.find(({ width, height }) => (area -= width * height) <= 0) ?? null;
  }
}
