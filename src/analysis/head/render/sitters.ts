// What the drawn people do: their mouths follow their speech, and their faces follow the talk.
import { bisector } from 'd3-array';
import { between } from '../../../math/draws.js';
import { SAMPLE_RATE } from '../../../media/sound.js';
import type { Random } from '../../../math/random.js';
import { clamp } from '../../../math/scalar.js';
import { dot } from '../../../math/vector.js';
import type { Expression } from './paint-person.js';
import type { Scene, ThingName } from './scene.js';
import type { Line, Member } from './script.js';

export interface Look {
  fromS: number;
  target: Member | ThingName;
}

export interface Acting {
  /** In order. */
  looks: Look[];
  expressionAt(timeS: number): Expression;
}

const TURN_S = 0.45;
const MOUTH_WINDOW_S = 0.08;
/** Lips part a little before the voice is heard. */
const MOUTH_LEAD_S = 0.04;
/** A smile, a sigh or a word not spoken: a moving mouth is not always the speaker's. */
const SILENT_MOUTHING = { everyS: 14, lastsS: 0.7 };
const BLINK = { everyS: 4, lastsS: 0.12 };

const lookAfter = bisector((look: Look) => look.fromS).right;

export function lookAt(looks: readonly Look[], timeS: number): Look {
  return looks[Math.max(0, lookAfter(looks, timeS) - 1)]!;
}

export function actSitter(
  seat: number,
  scene: Scene,
  lines: readonly Line[],
  durationS: number,
  random: Random,
): Acting {
  const looks = followTalk(seat, lines, random);
  const own = lines
    .filter(({ speaker }) => speaker === seat)
    .map((line) => ({ ...line, loudness: rootMeanSquare(line.samples) }));
  const nowAndThen = (everyS: number): number[] =>
    Array.from({ length: Math.round(durationS / everyS) }, () => between(random, 0, durationS));
  const [mouthingsS, blinksS] = [nowAndThen(SILENT_MOUTHING.everyS), nowAndThen(BLINK.everyS)];
  const swayPhase = between(random, 0, 100);

  const poseFor = ({ target }: Look): { turn: number; nod: number } => {
    if (target === 'wearer') return { turn: 0, nod: 0 };
    const isSitter = typeof target === 'number';
    const { yawDeg, pitchDeg } = isSitter ? scene.sitters[target]! : scene.things[target];
    const asideDeg = yawDeg - scene.sitters[seat]!.yawDeg;
    return { turn: clamp(asideDeg / (isSitter ? 28 : 40), -1, 1), nod: clamp(-pitchDeg / 28, -1, 1) };
  };
  const mouthAt = (timeS: number): number => {
    const line = own.find(({ startS, endS }) => timeS + MOUTH_LEAD_S > startS && timeS < endS);
    if (line) {
      const [from, to] = [MOUTH_LEAD_S - MOUTH_WINDOW_S, MOUTH_LEAD_S].map((offsetS) =>
        Math.max(0, Math.round((timeS + offsetS - line.startS) * SAMPLE_RATE)),
      );
      return clamp((0.6 * rootMeanSquare(line.samples.subarray(from, to))) / line.loudness, 0, 1);
    }
    const sinceS =
      timeS - (mouthingsS.find((atS) => timeS > atS && timeS < atS + SILENT_MOUTHING.lastsS) ?? timeS);
    return 0.6 * Math.sin((Math.PI * sinceS) / SILENT_MOUTHING.lastsS);
  };
  return {
    looks,
    expressionAt(timeS) {
      // The mean of the poses wanted lately, which eases from one to the next.
      const poses = Array.from({ length: 9 }, (_, step) =>
        poseFor(lookAt(looks, timeS - (step * TURN_S) / 8)),
      );
      const eased = (axis: 'turn' | 'nod'): number =>
        poses.reduce((sum, pose) => sum + pose[axis], 0) / poses.length;
      const sway = (rate: number): number =>
        Math.sin(rate * timeS + swayPhase) * Math.sin(0.37 * rate * timeS);
      return {
        turn: clamp(eased('turn') + 0.1 * sway(1.3), -1, 1),
        nod: clamp(eased('nod') + 0.25 * sway(3.1), -1, 1),
        mouthOpen: mouthAt(timeS),
        isBlinking: blinksS.some((atS) => timeS > atS && timeS < atS + BLINK.lastsS),
      };
    },
  };
}

function followTalk(seat: number, lines: readonly Line[], random: Random): Look[] {
  const looks: Look[] = [{ fromS: 0, target: 'wearer' }];
  const react = (chance: number, cueS: number, target: Look['target']): void => {
    if (random.uniform() < chance && target !== seat)
      looks.push({ fromS: cueS + between(random, 0.4, 1), target });
  };
  for (const { speaker, listener, startS, endS, isQuestion, mentions } of lines) {
    if (speaker === seat) looks.push({ fromS: startS + between(random, 0, 0.5), target: listener });
    else react(0.75, startS, speaker);
    if (isQuestion && speaker !== seat) react(0.5, endS - 0.2, listener);
    if (mentions) react(0.85, endS - (speaker === seat ? 0.8 : 0.2), mentions);
  }
  return looks.sort((a, b) => a.fromS - b.fromS);
}

function rootMeanSquare(samples: Float32Array): number {
  return Math.sqrt(dot(samples, samples) / Math.max(1, samples.length));
}
