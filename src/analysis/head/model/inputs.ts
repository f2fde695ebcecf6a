// Lays scenes out as the network's inputs, and decides whose speech reaches which patch.
import { mapValues } from '../../../math/collections.js';
import { clamp } from '../../../math/scalar.js';
import { sizeOf } from '../../../models/network-ops.js';
import type { Turn } from '../motion/trace.js';
import type { Speaker } from '../prepare/prepared-video.js';
import {
  COLUMNS,
  FRAME_LAGS,
  INPUT_SHAPES,
  type Inputs,
  LOOK_WIDTH,
  MEANING_WIDTH,
  PATCH_WIDTH,
  PATCHES,
  SENTENCE_WIDTH,
  SOUND_WIDTH,
  SOUND_WINDOWS,
  SPECTROGRAM_WIDTH,
  SPEECH_TOKENS,
  TICKS_PER_WINDOW,
  UNIT_DEG,
  VIEW_COLUMNS,
} from './layout.js';
import { ALL_PATCHES, MARGIN_PATCHES, patchBox, type Place } from './places.js';
import type { Scene } from './scenes.js';
import type { Senses } from './variants.js';

/** A head turns no further than this in a second, however far away a person is. */
const FURTHEST_DEG = 70;
const BEARING_SCALE_DEG = 20;
/** Embeddings have unit length, which would make their numbers too small to learn from. */
const MEANING_SCALE = 5;

/** The scene at `index`, whose `motion` must be known, with the scenes before it. */
export interface Showing {
  scenes: readonly Scene[];
  index: number;
  senses: Senses;
  /** Left and right change places, which doubles the training data. */
  mirrored?: boolean;
}

export function makeInputs(showings: readonly Showing[]): Inputs {
  const batch = mapValues(INPUT_SHAPES, (shape) => new Float32Array(showings.length * sizeOf(shape)));
  showings.forEach((showing, slot) => {
    const size = (name: keyof Inputs): number => batch[name].length / showings.length;
    const inputs = mapValues(batch, (values, name) =>
      values.subarray(slot * size(name), (slot + 1) * size(name)),
    );
    const { forecast, past } = showing.scenes[showing.index]!.motion!;
    inputs.motion.set([
      ...flatten(forecast, showing).map((angleDeg) => angleDeg / UNIT_DEG),
      ...flatten(past, showing),
    ]);
    putPatches(inputs, showing);
    if (showing.senses.sound) putSound(inputs, showing);
    if (showing.senses.language) putSentences(inputs, showing);
  });
  return batch;
}

export function flatten({ yawDeg, pitchDeg }: Turn, { mirrored }: Showing): number[] {
  return [...yawDeg.map((angleDeg) => (mirrored ? -angleDeg : angleDeg)), ...pitchDeg];
}

/** The wearer's speech reaches every patch. A voice whose owner has no place is somewhere out of view. */
function regionOf(speaker: Speaker, places: readonly Place[]): readonly number[] {
  return speaker === 'wearer'
    ? ALL_PATCHES
    : (places.find(({ id }) => id === speaker)?.region ?? MARGIN_PATCHES);
}

function framesOf({ scenes, index }: Showing): Scene[] {
  return FRAME_LAGS.map((lag) => scenes[Math.max(0, index - lag)]!);
}

function shownPatch(patch: number, { mirrored }: Showing): number {
  return mirrored ? patch + COLUMNS - 1 - 2 * (patch % COLUMNS) : patch;
}

function putPatches({ patches, bearings }: Inputs, showing: Showing): void {
  const side = showing.mirrored ? -1 : 1;
  framesOf(showing).forEach(({ look, places, view }, frame) => {
    const owners = new Array<Place | undefined>(PATCHES);
    for (const place of places) for (const patch of place.region) owners[patch] = place;
    for (const place of places) owners[place.facePatch] = place;
    for (const patch of ALL_PATCHES) {
      const [owner, shown] = [owners[patch], shownPatch(patch, showing)];
      const at = (frame * PATCHES + shown) * PATCH_WIDTH;
      const isMargin = MARGIN_PATCHES.includes(patch);
      const cell = Math.floor(patch / COLUMNS) * VIEW_COLUMNS + (patch % COLUMNS) - 1;
      if (!isMargin) patches.set(look.subarray(cell * LOOK_WIDTH, (cell + 1) * LOOK_WIDTH), at);
      const bearing = owner ?? view.bearingOf(patchBox(patch).x, patchBox(patch).y);
      const yawDeg = side * clamp(bearing.yawDeg, -FURTHEST_DEG, FURTHEST_DEG);
      const pitchDeg = clamp(bearing.pitchDeg, -FURTHEST_DEG, FURTHEST_DEG);
      const facing = owner?.seen?.facing ?? 0;
      const facts = [
        owner ? 1 : 0,
        owner?.facePatch === patch ? 1 : 0,
        isMargin ? 1 : 0,
        side * facing,
        Math.abs(facing),
      ];
      const angles = [yawDeg, Math.abs(yawDeg), pitchDeg].map((angleDeg) => angleDeg / BEARING_SCALE_DEG);
      patches.set([...facts, ...angles], at + LOOK_WIDTH);
      // The present frame is the last, so its bearings are the ones that stay.
      bearings.set([yawDeg / UNIT_DEG, pitchDeg / UNIT_DEG], 2 * shown);
    }
  });
}

function putSound(inputs: Inputs, showing: Showing): void {
  const speakers: (Speaker | undefined)[] = [];
  for (let window = 0; window < SOUND_WINDOWS; window++) {
    const ticks = Array.from(
      { length: TICKS_PER_WINDOW },
      (_, age) => showing.scenes[showing.index - window * TICKS_PER_WINDOW - age]?.voice,
    );
    const voice = ticks.find(Boolean);
    speakers.push(voice?.speaker);
    if (!voice) continue;
    const { speaker, phraseS, turnS, waitedS } = voice;
    const owned = ticks.map((tick) => (tick?.speaker === speaker ? tick : null));
    const at = window * SOUND_WIDTH;
    owned.forEach(
      (tick, age) => tick && inputs.sound.set(tick.spectrogram, at + age * tick.spectrogram.length),
    );
    const timing = [2 * Math.exp(-phraseS), 2 * Math.exp(-turnS), Math.log1p(turnS), Math.log1p(waitedS) / 2];
    inputs.sound.set(
      [...whoIs(speaker), ...owned.map((tick) => (tick ? 1 : 0)), ...timing],
      at + SPECTROGRAM_WIDTH,
    );
    putReach(inputs, window, speaker, showing);
  }
  speakers.forEach((speaker, window) =>
    inputs.sameSpeaker.set(
      speakers.map((other) => (other === speaker ? 1 : 0)),
      window * SOUND_WINDOWS,
    ),
  );
}

function putSentences(inputs: Inputs, showing: Showing): void {
  const { timeS, sentences } = showing.scenes[showing.index]!;
  sentences.forEach(({ speaker, meaning, startS, endS }, slot) => {
    const ageS = timeS - endS;
    const timing = [0.5, 1, 2].map((scaleS) => 4 * Math.exp(-ageS / scaleS));
    const facts = [...whoIs(speaker), ...timing, ageS / 2, Math.log1p(endS - startS)];
    inputs.sentences.set(
      meaning.map((value) => value * MEANING_SCALE),
      slot * SENTENCE_WIDTH,
    );
    inputs.sentences.set(facts, slot * SENTENCE_WIDTH + MEANING_WIDTH);
    putReach(inputs, SOUND_WINDOWS + slot, speaker, showing);
  });
}

/** A token does not say which other person spoke. Only the mask does. */
function whoIs(speaker: Speaker): number[] {
  return [speaker === 'wearer' ? 2 : 0, speaker === 'unknown' ? 2 : 0];
}

function putReach({ reach }: Inputs, token: number, speaker: Speaker, showing: Showing): void {
  framesOf(showing).forEach(({ places }, frame) => {
    for (const patch of showing.senses.mask ? regionOf(speaker, places) : ALL_PATCHES) {
      reach[(frame * PATCHES + shownPatch(patch, showing)) * SPEECH_TOKENS + token] = 1;
    }
  });
}
