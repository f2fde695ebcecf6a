import type { Estimate } from './estimate.js';
import type { Kalman } from './kalman.js';
import { Sum, Unknown } from './sum.js';
import { Lazy } from './lazy.js';
import { Tiring, type Weariness } from './tiring.js';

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
  /** What watching more of it now would take from later enjoyment. Zero or more. */
  spoilage: number;
  /** How often the clip was shown lately: each showing counts 1, and fades over minutes. */
  repeats: number;
  /** The share of the last 20 s or so that its topic has filled. */
  lately: number;
  /** How long since its topic was watched. */
  restedS: number;
}

/** The motion detector's only label, which says nothing of taste. */
const UNNAMED_OBJECT = 'moving object';
/** No folder can have this name. */
const UNMET_TOPIC = '\0';
const MOST_OBJECTS = 3;
/** Topics and objects share their names, so a liking for the topic "tiger" carries over to a tiger elsewhere. */
const OBJECT_WEIGHT = 0.5;
const REFERENCE_TOPICS = 6;
/** Action over about this long is what can become too much. */
const ACTION_MEMORY_S = 40;
/** Taste drifts over this long. */
const TASTE_MEMORY_S = 1100;
// The priors of the unknowns below.
const TASTE_SD = 0.5;
const SPELL = { sd: 0.085, memoryS: 50 };
const CLIP_SD = 0.07;
const ACTION_SD = 0.07;
const ACTION_TIRING_SD = 0.04;
const REPEAT_TIRING = { mean: 0.015, sd: 0.04 };

/** The labels that add something to a topic. */
export function tasteNames(topic: string, labels: readonly string[]): string[] {
  return labels.filter((label) => label !== UNNAMED_OBJECT && label !== topic).slice(0, MOST_OBJECTS);
}

/** The part of the belief that says what the viewer likes, and how they tire of it. */
export class Taste {
  private readonly liking = new Lazy(() => new Unknown(0, TASTE_SD, TASTE_MEMORY_S));
  /** Spells of boredom or of fresh interest that exposure does not explain. */
  private readonly spell = new Lazy(() => new Unknown(0, SPELL.sd, SPELL.memoryS));
  private readonly clipLiking = new Lazy(() => new Unknown(0, CLIP_SD, TASTE_MEMORY_S));
  private readonly actionLiking = new Unknown(0, ACTION_SD, TASTE_MEMORY_S);
  private readonly actionTiring = new Unknown(0.015, ACTION_TIRING_SD);
  private readonly repeatTiring = new Unknown(REPEAT_TIRING.mean, REPEAT_TIRING.sd);
  private readonly tiring: Tiring;
  private readonly topicAppeals = new Lazy((topic) =>
    this.liking.has(topic) ? this.appeal(ordinaryClipOf(topic)) : this.unmetAppeals.get(this.filter.readings),
  );
  /** Topics that were never met are all alike, so one stands for them until the filter's next reading. */
  private readonly unmetAppeals = new Lazy<Appeal, number>(() => this.appeal(ordinaryClipOf(UNMET_TOPIC)));
  private recentAction = 0;
  private timeS = 0;
  private readonly watchedAtS = new Map<string, number>();
  private recentTopics: string[] = [];
  /** `recentLiking`, kept until time passes. */
  private recent: Sum | null = null;

  constructor(
    private readonly filter: Kalman,
    private readonly tires: boolean,
  ) {
    this.tiring = new Tiring(filter);
  }

  /** Time passes with this on screen, or with nothing. */
  expose(traits: Traits | null, seconds: number): void {
    this.timeS += seconds;
    this.topicAppeals.clear();
    this.unmetAppeals.clear();
    this.recent = null;
    this.tiring.expose(traits, seconds);
    this.recentAction += ((traits?.action ?? 0) - this.recentAction) * Math.min(1, seconds / ACTION_MEMORY_S);
    if (!traits) return;
    const { topic } = traits;
    this.watchedAtS.set(topic, this.timeS);
    if (this.recentTopics[0] === topic) return;
    this.recentTopics = [...new Set([topic, ...this.recentTopics])].slice(0, REFERENCE_TOPICS);
  }

  /** Interest in a clip now, as a sum of unknowns. */
  interest(traits: Traits): Sum {
    const sum = this.rested(traits);
    return this.tires ? sum.addSum(this.fatigue(traits, this.tiring.weariness(traits))) : sum;
  }

  /** How much more one kind of object is liked than another. */
  preference(name: string, over: string): Sum {
    return new Sum().add(this.liking.get(name)).add(this.liking.get(over), -1);
  }

  /** Of an unseen clip of this topic, at an ordinary pace. A library may have hundreds, so it is kept for a second. */
  topicAppeal(topic: string): Appeal {
    return this.topicAppeals.get(topic);
  }

  appeal(traits: Traits): Appeal {
    const doubt = this.rested(traits);
    const spell = this.spell.get(traits.topic);
    const weariness = this.tires ? this.tiring.weariness(traits) : null;
    const topic = this.liking.get(traits.topic).mean + spell.mean;
    let objects = 0;
    for (const name of traits.objects) objects += objectWeight(traits) * this.liking.get(name).mean;
    const actionTiring = this.tires ? this.actionTiring.mean * this.recentAction : 0;
    const action = traits.action * (this.actionLiking.mean - actionTiring);
    const clip = traits.clipId === null ? 0 : this.clipLiking.get(traits.clipId).mean;
    const untired = topic + objects + action + clip;
    const tired = weariness ? this.fatigue(traits, weariness).mean(doubt.mean()) : doubt.mean();
    const satiation = Math.min(0, tired - untired);
    const spoilage = weariness?.spoilage ?? 0;
    const lately = this.tires ? this.tiring.lately(traits.topic) : 0;
    const { sd } = this.filter.estimate(doubt.add(spell).addSum((this.recent ??= this.recentLiking()), -1));
    const interest = { mean: untired + satiation, sd };
    return {
      interest,
      topic,
      objects,
      action,
      clip,
      satiation,
      spoilage,
      lately,
      restedS: this.timeS - (this.watchedAtS.get(traits.topic) ?? 0),
      repeats: traits.repeats,
    };
  }

  /** What shifts all topics together changes no choice, so doubt is measured against what has been playing. */
  private recentLiking(): Sum {
    const sum = new Sum();
    const weights = this.recentTopics.map((name) => this.tiring.lately(name) / 2 + 1 / REFERENCE_TOPICS);
    const total = weights.reduce((a, b) => a + b, 0) + (weights.length < 2 ? 1 : 0);
    this.recentTopics.forEach((name, index) => {
      const share = weights[index]! / total;
      sum.add(this.liking.get(name), share).add(this.spell.get(name), share);
    });
    return sum;
  }

  private fatigue(traits: Traits, weariness: Weariness): Sum {
    return new Sum()
      .addDisputed(weariness, -1)
      .add(this.spell.get(traits.topic))
      .add(this.actionTiring, -traits.action * this.recentAction)
      .add(this.repeatTiring, -Math.min(traits.repeats, 3));
  }

  private rested(traits: Traits): Sum {
    const sum = new Sum().add(this.liking.get(traits.topic)).add(this.actionLiking, traits.action);
    for (const name of traits.objects) sum.add(this.liking.get(name), objectWeight(traits));
    return traits.clipId === null ? sum : sum.add(this.clipLiking.get(traits.clipId));
  }
}

function ordinaryClipOf(topic: string): Traits {
  return { clipId: null, topic, objects: [], action: 0, repeats: 0 };
}

function objectWeight({ objects }: Traits): number {
  return OBJECT_WEIGHT / Math.sqrt(objects.length);
}
