import { clamp } from '../math/scalar.js';
import type { Estimate } from './estimate.js';
import { Exposure } from './exposure.js';
import { type Kalman, Sum, Unknown } from './kalman.js';
import { Lazy } from './lazy.js';
import { T } from './tuning.js';

/** What taste can attach to. */
export interface Traits {
  /** Null stands for any unseen clip. */
  clipId: string | null;
  topic: string;
  /** Kinds of object, from `tasteNames`. */
  objects: readonly string[];
  /** In standard deviations from the library's mean. */
  action: number;
  /** Recent showings of this clip. */
  repeats: number;
}

/** 0 is an ordinary clip, and about 1 a clear favourite. */
export interface Appeal {
  /** The sum of the next five terms. */
  interest: Estimate;
  topic: number;
  objects: number;
  action: number;
  /** What is particular to this clip. */
  clip: number;
  /** Zero or less. */
  satiation: number;
  /** How often the clip was shown lately: each showing counts 1, and fades over minutes. */
  repeats: number;
}

/** The motion detector's only label, which says nothing of taste. */
const UNNAMED_OBJECT = 'moving object';
const MOST_OBJECTS = 3;
/** Topics and objects share their names, so a liking for the topic "tiger" carries over to a tiger elsewhere. */
const OBJECT_WEIGHT = 0.5;
/** Uncertainty is measured against this many recent topics, since what shifts all of them changes no choice. */
const REFERENCE_TOPICS = 6;
const ACTION_MEMORY_S = 40;

/** The labels that add something to a topic. */
export function tasteNames(topic: string, labels: readonly string[]): string[] {
  return labels.filter((label) => label !== UNNAMED_OBJECT && label !== topic).slice(0, MOST_OBJECTS);
}

/** The part of the belief that says what the viewer likes, and how they tire of it. */
export class Taste {
  private readonly liking = new Lazy(() => new Unknown(0, T.tasteSd!, T.tasteMem));
  private readonly clipLiking = new Lazy(() => new Unknown(0, T.clipSd!, 2 * T.tasteMem!));
  private readonly actionLiking = new Unknown(0, T.actionSd!, T.tasteMem);
  private readonly actionTiring = new Unknown(0.02, 0.08);
  private readonly repeatTiring = new Unknown(0.02, 0.05);
  /** The mix of a quick and a slow exposure is how fast this viewer tires. */
  private readonly tiring = [
    { exposure: new Exposure(T.tau1!), cost: new Unknown(T.sat1!, T.sat1Sd!) },
    { exposure: new Exposure(T.tau2!), cost: new Unknown(T.sat2!, T.sat2Sd!) },
  ];
  private recentAction = 0;
  private recentTopics: string[] = [];
  private timeS = 0;

  constructor(
    private readonly filter: Kalman,
    private readonly tires: boolean,
  ) {}

  /** Time passes with this on screen, or with nothing. */
  expose(traits: Traits | null, seconds: number): void {
    this.timeS += seconds;
    this.recentAction += ((traits?.action ?? 0) - this.recentAction) * Math.min(1, seconds / ACTION_MEMORY_S);
    if (!traits) return;
    const { topic, objects } = traits;
    for (const { exposure } of this.tiring) {
      exposure.add(topic, this.timeS, seconds);
      for (const name of objects) exposure.add(name, this.timeS, seconds * OBJECT_WEIGHT);
    }
    if (this.recentTopics[0] === topic) return;
    this.recentTopics = [...new Set([topic, ...this.recentTopics])].slice(0, REFERENCE_TOPICS);
  }

  /** Interest in a clip now, as a sum of unknowns. */
  interest(traits: Traits): Sum {
    const sum = this.rested(traits);
    if (!this.tires) return sum;
    // A favourite has further to fall.
    const depth = T.satFloor! + (1 - T.satFloor!) * clamp(sum.mean(), 0, 1.5);
    for (const { exposure, cost } of this.tiring) {
      let level = exposure.level(traits.topic, this.timeS);
      for (const name of traits.objects) {
        level = Math.max(level, OBJECT_WEIGHT * exposure.level(name, this.timeS));
      }
      sum.add(cost, -depth * level);
    }
    return sum
      .add(this.actionTiring, -traits.action * this.recentAction)
      .add(this.repeatTiring, -Math.min(traits.repeats, 3));
  }

  /** How much more one kind of object is liked than another. */
  preference(name: string, over: string): Sum {
    return new Sum().add(this.liking.get(name)).add(this.liking.get(over), -1);
  }

  appeal(traits: Traits): Appeal {
    const sum = this.interest(traits);
    const topic = this.liking.get(traits.topic).mean;
    let objects = 0;
    for (const name of traits.objects) objects += objectWeight(traits) * this.liking.get(name).mean;
    const actionTiring = this.tires ? this.actionTiring.mean * this.recentAction : 0;
    const action = traits.action * (this.actionLiking.mean - actionTiring);
    const clip = traits.clipId === null ? 0 : this.clipLiking.get(traits.clipId).mean;
    const rested = topic + objects + action + clip;
    const satiation = Math.min(0, sum.mean() - rested);
    // The extra share is a topic not yet seen, so that a lone topic is not measured against itself.
    const share = 1 / Math.max(2, this.recentTopics.length);
    for (const name of this.recentTopics) sum.add(this.liking.get(name), -share);
    const interest = { mean: rested + satiation, sd: this.filter.estimate(sum).sd };
    return { interest, topic, objects, action, clip, satiation, repeats: traits.repeats };
  }

  private rested(traits: Traits): Sum {
    const sum = new Sum().add(this.liking.get(traits.topic)).add(this.actionLiking, traits.action);
    for (const name of traits.objects) sum.add(this.liking.get(name), objectWeight(traits));
    return traits.clipId === null ? sum : sum.add(this.clipLiking.get(traits.clipId));
  }
}

function objectWeight({ objects }: Traits): number {
  return OBJECT_WEIGHT / Math.sqrt(objects.length);
}
