// The one causal pass over a video that training sets and forecasts both come from.
import { setImmediate } from 'node:timers/promises';
import type { Frame } from 'node-av/lib';
import { Source } from '../../../media/source.js';
import { UprightScaler } from '../../../media/upright.js';
import { type Size, sizeWithArea } from '../../../vision/picture.js';
import type { HeadLabel } from '../label/head-label.js';
import { WORKING_AREA_PX } from '../label/head-labeller.js';
import type { SceneVideo } from '../label/scene-video.js';
import { LONGEST_STEP_S } from '../motion/trace.js';
import { Listener } from './listener.js';
import {
  type Moment,
  MOMENT_RATE_HZ,
  MOMENTS_PER_THUMBNAIL,
  THUMBNAIL_SIZE,
  type Utterance,
} from './prepared-video.js';
import type { Senses } from './senses.js';
import { soundBetween } from './voice-activity.js';
import { Watcher } from './watcher.js';

/** What has become known, in the order that it did. */
export type Percept = { label: HeadLabel } | { moment: Moment } | { utterance: Utterance };

/** Enough for the mouth of someone across a room. */
const PEOPLE_AREA_PX = 1280 * 720;
const ROUNDING_S = 1e-4;

/** Nothing that it yields depends on a later frame, or on later sound. `sound` is mono at 16 kHz. */
export async function* perceive(
  scene: SceneVideo,
  sound: Float32Array | null,
  senses: Senses,
): AsyncGenerator<Percept> {
  const watcher = new Watcher(scene.lens, await senses.sight());
  const hearing = sound && (await senses.hearing());
  const listener = hearing && new Listener(hearing.voiceModel, hearing.transcriber);
  const atMost = (areaPx: number): Size =>
    sizeWithArea(scene.size, Math.min(areaPx, scene.size.width * scene.size.height), 1);
  const [greySize, colourSize] = [atMost(WORKING_AREA_PX), atMost(PEOPLE_AREA_PX)];
  const source = new Source(scene.videoPath);
  const grey = new UprightScaler(source.picture, greySize, 'grey');
  const colour = new UprightScaler(source.picture, colourSize, 'rgb');
  const small = new UprightScaler(source.picture, THUMBNAIL_SIZE, 'rgb');
  let latest: { frame: Frame; label: HeadLabel; people?: Moment['people'] } | undefined;
  let [frameCount, momentCount] = [0, 0];

  async function see(timeS: number, hasThumbnail: boolean): Promise<Omit<Moment, 'timeS' | 'speaker'>> {
    if (!latest) {
      const black = hasThumbnail ? new Uint8Array(3 * THUMBNAIL_SIZE.width * THUMBNAIL_SIZE.height) : null;
      return { yawDeg: null, pitchDeg: null, people: [], thumbnail: black };
    }
    const { frame, label } = latest;
    // A frame that is seen again shows no movement, whatever mouths do.
    const people =
      latest.people?.map((person) => ({ ...person, mouthMovement: null })) ??
      (latest.people = await watcher.look(timeS, { ...colourSize, rgb: colour.scale(frame) }));
    const isKnown = !label.missing && timeS - label.timeS <= LONGEST_STEP_S;
    const [yawDeg, pitchDeg] = isKnown ? [label.yawDeg, label.pitchDeg] : [null, null];
    return { yawDeg, pitchDeg, people, thumbnail: hasThumbnail ? small.scale(frame) : null };
  }

  async function* momentsBefore(endS: number): AsyncGenerator<Percept> {
    for (; momentCount / MOMENT_RATE_HZ < endS; momentCount++) {
      const timeS = momentCount / MOMENT_RATE_HZ;
      const seen = await see(timeS, momentCount % MOMENTS_PER_THUMBNAIL === 0);
      const heard = await listener?.listen(
        soundBetween(sound!, 0, timeS),
        timeS,
        seen.people,
        watcher.people.speakerIds,
      );
      if (heard?.utterance) yield { utterance: heard.utterance };
      yield { moment: { timeS, ...seen, speaker: heard?.speaker ?? null } };
      await setImmediate();
    }
  }

  try {
    for (const { frame, timeS: videoS } of source.frames(source.picture)) {
      const timeS = scene.timeOf(frameCount++, videoS);
      yield* momentsBefore(timeS - ROUNDING_S);
      latest?.frame.free();
      latest = {
        frame: frame.clone()!,
        label: watcher.label(timeS, { ...greySize, grey: grey.scale(frame) }),
      };
      yield { label: latest.label };
    }
    yield* momentsBefore((latest?.label.timeS ?? 0) + ROUNDING_S);
    const endS = momentCount / MOMENT_RATE_HZ;
    const utterance = await listener?.end(soundBetween(sound!, 0, endS), endS, watcher.people.speakerIds);
    if (utterance) yield { utterance };
  } finally {
    latest?.frame.free();
    for (const part of [grey, colour, small, source]) part.close();
  }
}
