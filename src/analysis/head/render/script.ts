// Who says what, and when. Nothing in a turn depends on a later one.
import { between, oneOf } from '../../../math/draws.js';
import { SAMPLE_RATE } from '../../../media/sound.js';
import type { Random } from '../../../math/random.js';
import type { Scene, ThingName } from './scene.js';
import { SENTENCES } from './sentences.js';
import type { Voices } from './voices.js';

/** A seat in `Scene.sitters`, or the wearer. */
export type Member = number | 'wearer';

export interface Line {
  speaker: Member;
  text: string;
  startS: number;
  endS: number;
  /** Whom the speaker faces. */
  listener: Member;
  /** Whether the listener is asked to answer. */
  isQuestion: boolean;
  mentions: ThingName | null;
  samples: Float32Array;
}

const SHARES = { question: 0.2, mention: 0.17, answered: 0.85, keepsTheFloor: 0.15, interrupted: 0.08 };

export async function writeScript(
  scene: Scene,
  durationS: number,
  voices: Voices,
  random: Random,
): Promise<Line[]> {
  const members: Member[] = ['wearer', ...scene.sitters.keys()];
  const cast = random.shuffle([...Array(voices.count).keys()]);
  const anyoneBut = (member: Member): Member =>
    oneOf(
      random,
      members.filter((other) => other !== member),
    );
  const lines: Line[] = [];
  let [speaker, startS] = [oneOf(random, members), between(random, 0.8, 1.5)];
  for (;;) {
    const listener = anyoneBut(speaker);
    const chance = random.uniform();
    const isQuestion = chance < SHARES.question;
    const isMention = chance > 1 - SHARES.mention;
    const asked = isQuestion
      ? listener === 'wearer'
        ? listener
        : scene.sitters[listener]!.shirt
      : undefined;
    const fitting = SENTENCES.filter(
      ({ asks, mentions }) => asks === asked && Boolean(mentions) === isMention,
    );
    const { text, mentions = null } = oneOf(random, fitting);
    const samples = await voices.say(text, cast[members.indexOf(speaker)]!);
    const endS = startS + samples.length / SAMPLE_RATE;
    if (endS > durationS) return lines;
    lines.push({ speaker, text, startS, endS, listener, isQuestion, mentions, samples });

    const previous: Member = speaker;
    if (isQuestion && random.uniform() < SHARES.answered) speaker = listener;
    else if (random.uniform() > SHARES.keepsTheFloor) speaker = anyoneBut(speaker);
    const interrupts =
      speaker !== previous && !isQuestion && !mentions && random.uniform() < SHARES.interrupted;
    const pauseS = mentions ? between(random, 1.2, 2.2) : 0.2 + random.uniform() ** 2;
    startS = endS + (interrupts ? -between(random, 0.05, 0.3) : pauseS);
  }
}
