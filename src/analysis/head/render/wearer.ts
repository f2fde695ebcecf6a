// Where the wearer's head turns. The turns' durations and the noise between them were measured on the motion capture
// of a three-party conversation (Multi-TPC). That has no sound, so the delays after a cue are assumed.
import { between, oneOf } from '../../../math/draws.js';
import type { Random } from '../../../math/random.js';
import { clamp } from '../../../math/scalar.js';
import type { Angles } from '../label/rotation.js';
import type { Direction, Scene, ThingName } from './scene.js';
import type { Line } from './script.js';

/** What stays the same in all of a wearer's conversations. */
export interface Habits {
  /** The median time from a cue to the start of the turn. */
  delayS: number;
  /** How much of the way to a target the head goes; the eyes do the rest. */
  headShare: number;
  /** The chance of turning to a new speaker. */
  attentiveness: number;
  glancesPerMinute: number;
  /** 1 for the real traces' speed and noise. */
  slowness: number;
  restlessness: number;
}

export interface HeadTurn {
  startS: number;
  endS: number;
  /** A seat, a thing, or nothing in particular. */
  target: number | ThingName | 'away';
  cause: 'speaker' | 'addressed' | 'mention' | 'glance' | 'return';
  by: Direction;
}

type Intent = Pick<HeadTurn, 'startS' | 'target' | 'cause'>;

const TURN = { leastS: 0.25, sPerDeg: 0.009, leastDeg: 3 };
const DELAY_SPREAD = 0.25;
/** A name or a noun is known about this long before it ends. */
const RECOGNISED_EARLY_S = 0.15;
const NOISE_RATE_HZ = 30;
/** x[n] = last · x[n-1] + beforeLast · x[n-2] + kick · normal */
const NOISE = {
  yawDeg: { last: 1.71, beforeLast: -0.751, kickDeg: 0.244 },
  pitchDeg: { last: 1.499, beforeLast: -0.583, kickDeg: 0.434 },
  rollDeg: { last: 1.688, beforeLast: -0.722, kickDeg: 0.221 },
};

export function drawHabits(random: Random): Habits {
  return {
    delayS: between(random, 0.45, 0.75),
    headShare: between(random, 0.55, 0.9),
    attentiveness: between(random, 0.7, 0.95),
    glancesPerMinute: between(random, 3, 9),
    slowness: between(random, 0.85, 1.2),
    restlessness: between(random, 0.7, 1.2),
  };
}

export function planTurns(
  scene: Scene,
  lines: readonly Line[],
  durationS: number,
  habits: Habits,
  random: Random,
): HeadTurn[] {
  const turns: HeadTurn[] = [];
  let aim: Direction = { yawDeg: 0, pitchDeg: 0 };
  let held: Intent['target'] = 'away';
  let social: Intent['target'] = 0;
  for (const intent of intentsOf(scene, lines, durationS, habits, random)) {
    const target: Intent['target'] = intent.cause === 'return' ? social : intent.target;
    if (intent.cause !== 'glance') social = target;
    if (target === held) continue;
    held = target;
    const goal =
      target === 'away'
        ? { yawDeg: aim.yawDeg + 14 * random.normal(), pitchDeg: between(random, -20, 6) }
        : typeof target === 'number'
          ? scene.sitters[target]!
          : scene.things[target];
    const reached = {
      yawDeg: clamp(habits.headShare * goal.yawDeg + 2 * random.normal(), -70, 70),
      pitchDeg: habits.headShare * goal.pitchDeg + 1.5 * random.normal(),
    };
    const by = { yawDeg: reached.yawDeg - aim.yawDeg, pitchDeg: reached.pitchDeg - aim.pitchDeg };
    const sizeDeg = Math.hypot(by.yawDeg, by.pitchDeg);
    if (sizeDeg < TURN.leastDeg) continue;
    const lastsS =
      (TURN.leastS + TURN.sPerDeg * sizeDeg) * habits.slowness * Math.exp(0.15 * random.normal());
    turns.push({ ...intent, target, endS: intent.startS + lastsS, by });
    aim = reached;
  }
  return turns;
}

function intentsOf(
  scene: Scene,
  lines: readonly Line[],
  durationS: number,
  habits: Habits,
  random: Random,
): Intent[] {
  const intents: Intent[] = [];
  const react = (
    chance: number,
    cueS: number,
    target: Line['speaker'] | ThingName,
    cause: Intent['cause'],
  ): void => {
    const startS = cueS + habits.delayS * Math.exp(DELAY_SPREAD * random.normal());
    if (random.uniform() < chance && target !== 'wearer') intents.push({ startS, target, cause });
  };
  for (const { speaker, listener, startS, endS, isQuestion, mentions } of lines) {
    const isOwn = speaker === 'wearer';
    if (isOwn) react(isQuestion ? 0.95 : 0.5, startS, listener, 'addressed');
    else react(habits.attentiveness, startS, speaker, 'speaker');
    if (isQuestion && !isOwn)
      react(0.6, endS - RECOGNISED_EARLY_S, listener === 'wearer' ? speaker : listener, 'addressed');
    if (mentions) react(habits.attentiveness, endS - (isOwn ? 1 : RECOGNISED_EARLY_S), mentions, 'mention');
  }
  const waitS = (): number => (-Math.log(1 - random.uniform()) * 60) / habits.glancesPerMinute;
  for (let startS = waitS(); startS < durationS; startS += waitS()) {
    const target = random.uniform() < 0.5 ? 'away' : oneOf(random, [...scene.sitters.keys()]);
    intents.push(
      { startS, target, cause: 'glance' },
      { startS: startS + between(random, 0.6, 1.6), target, cause: 'return' },
    );
  }
  return intents.filter(({ startS }) => startS < durationS).sort((a, b) => a.startS - b.startS);
}

/** The head's angles at any time: its turns, each with the least jerk, and its noise. */
export function moveHead(
  turns: readonly HeadTurn[],
  durationS: number,
  habits: Habits,
  random: Random,
): (timeS: number) => Angles {
  const noiseOf = ({ last, beforeLast, kickDeg }: (typeof NOISE)['yawDeg']): ((timeS: number) => number) => {
    const values = [0, 0];
    while (values.length < durationS * NOISE_RATE_HZ + 2) {
      values.push(
        last * values.at(-1)! + beforeLast * values.at(-2)! + habits.restlessness * kickDeg * random.normal(),
      );
    }
    return (timeS) => {
      const before = Math.floor(timeS * NOISE_RATE_HZ);
      return values[before]! + (values[before + 1]! - values[before]!) * (timeS * NOISE_RATE_HZ - before);
    };
  };
  const [yaw, pitch, roll] = [noiseOf(NOISE.yawDeg), noiseOf(NOISE.pitchDeg), noiseOf(NOISE.rollDeg)];
  return (timeS) => {
    const angles = { yawDeg: yaw(timeS), pitchDeg: pitch(timeS), rollDeg: roll(timeS) };
    for (const { startS, endS, by } of turns) {
      const share = clamp((timeS - startS) / (endS - startS), 0, 1);
      const done = share ** 3 * (10 - 15 * share + 6 * share ** 2);
      angles.yawDeg += done * by.yawDeg;
      angles.pitchDeg += done * by.pitchDeg;
    }
    return angles;
  };
}
