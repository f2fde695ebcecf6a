// The sizes of the network's inputs. They are as small as they are so that it trains in minutes on a CPU.

/** The picture's patches. A margin column at each side holds the people who are out of view. */
export const VIEW_COLUMNS = 8;
export const COLUMNS = VIEW_COLUMNS + 2;
export const ROWS = 4;
export const PATCHES = ROWS * COLUMNS;
/** The frames that a forecast sees, as ticks before the present. */
export const FRAME_LAGS = [4, 0];
export const VISUAL_TOKENS = FRAME_LAGS.length * PATCHES;

/** A patch has the frozen encoder's features, and then what is known of the person in it. */
export const LOOK_WIDTH = 8;
export const PATCH_WIDTH = LOOK_WIDTH + 8;

export const SOUND_WINDOWS = 12;
export const TICKS_PER_WINDOW = 2;
export const BANDS = 8;
export const SLICES_PER_TICK = 2;
export const SPECTROGRAM_WIDTH = TICKS_PER_WINDOW * SLICES_PER_TICK * BANDS;
/** Each speech token ends with who spoke and when. */
const SPEECH_FACTS = 8;
export const SOUND_WIDTH = SPECTROGRAM_WIDTH + SPEECH_FACTS;

/** One for each of the last speakers. */
export const SENTENCES = 3;
export const MEANING_WIDTH = 384;
export const SENTENCE_WIDTH = MEANING_WIDTH + SPEECH_FACTS;
export const SPEECH_TOKENS = SOUND_WINDOWS + SENTENCES;

export const HORIZONS = 10;
/** Yaw at each horizon, and then pitch. */
export const FORECAST_WIDTH = 2 * HORIZONS;
/** The motion path's forecast, and then the head's past. */
export const MOTION_WIDTH = FORECAST_WIDTH + 20;

/** The network takes and gives angles in this unit. */
export const UNIT_DEG = 10;

export const INPUT_SHAPES = {
  patches: [VISUAL_TOKENS, PATCH_WIDTH],
  /** The yaw and pitch that would face each patch of the present frame, or the person in it. */
  bearings: [PATCHES, 2],
  sound: [SOUND_WINDOWS, SOUND_WIDTH],
  /** 1 where two windows of sound have the same speaker. */
  sameSpeaker: [SOUND_WINDOWS, SOUND_WINDOWS],
  sentences: [SENTENCES, SENTENCE_WIDTH],
  /** 1 where a speech token may reach a visual token. */
  reach: [VISUAL_TOKENS, SPEECH_TOKENS],
  motion: [MOTION_WIDTH],
};
export type InputName = keyof typeof INPUT_SHAPES;
export type Inputs = Record<InputName, Float32Array<ArrayBuffer>>;
