import { z } from 'zod';
import { POLICY_NAMES } from './policy.js';

/** One step of a set sequence. It starts at the clip's start, and has the usual length, unless it says otherwise. */
export interface SequenceItem {
  clipId: string;
  fromFrame?: number;
  lengthS?: number;
  /** Play the clip's whole video, across its shots, however long it is. */
  whole?: true;
}

/** Plain data, logged with each session. */
export interface Settings {
  /** One of `POLICY_NAMES`, or any name for the policy that is handed to the engine. */
  policy: string;
  /** What `fixed` and `yoked` play, again from the top when it ends. Empty: `fixed` takes the library in order. */
  sequence: SequenceItem[];
  /** If given, the opening takes these topics first and in this order, and then backwards. */
  openingTopics: string[];
  /** 0 ranks by interest alone, and 1 by the smoothness of the cut alone. */
  smoothness: number;
  /** A clip that is itself shorter plays whole. */
  shortestS: number;
  longestS: number;
  /** Switch one off to measure what it adds. */
  useForecast: boolean;
  useLightCorrection: boolean;
  useGaze: boolean;
  useSatiation: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  policy: POLICY_NAMES[0],
  sequence: [],
  openingTopics: [],
  smoothness: 0.5,
  shortestS: 3,
  longestS: 20,
  useForecast: true,
  useLightCorrection: true,
  useGaze: true,
  useSatiation: true,
};

const lengthS = z.number().min(1).max(3600);
const settingsSchema = z
  .object({
    policy: z.string().min(1),
    sequence: z.array(
      z.object({
        clipId: z.string(),
        fromFrame: z.int().min(0).optional(),
        lengthS: z.number().positive().optional(),
        whole: z.literal(true).optional(),
      }),
    ),
    openingTopics: z.array(z.string()),
    smoothness: z.number().min(0).max(1),
    shortestS: lengthS,
    longestS: lengthS,
    useForecast: z.boolean(),
    useLightCorrection: z.boolean(),
    useGaze: z.boolean(),
    useSatiation: z.boolean(),
  })
  .refine(({ shortestS, longestS }) => shortestS <= longestS, {
    path: ['shortestS'],
    error: 'must not be above longestS',
  });

/** Throws an error that names the setting and its rule. */
export function checkSettings(settings: Settings): void {
  const issue = settingsSchema.safeParse(settings).error?.issues[0];
  if (issue) throw new Error(`The setting ${issue.path.join('.')} is not valid: ${issue.message}.`);
}
