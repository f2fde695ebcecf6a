import { z } from 'zod';
import { versionUpTo } from '../files/json-file.js';

export const STUDY_VERSION = 1;
const STUDY_POLICIES = ['adaptive', 'random', 'fixed', 'classic', 'yoked'] as const;
const MOST_COMPARED_VIDEOS = 50;

const label = z.string().trim().min(1).max(80);
const isDistinct = (names: string[]): boolean =>
  new Set(names.map((name) => name.toLowerCase())).size === names.length;

const conditionSchema = z.object({
  name: label,
  policy: z.enum(STUDY_POLICIES),
  /** For `yoked`: the condition whose sessions are repeated, one for one. */
  follows: label.nullable().default(null),
  smoothness: z.number().min(0).max(1).nullable().default(null),
});

const questionSchema = z.object({
  text: z.string().trim().min(1).max(300),
  /** The words at 1 and at `points`. Higher is better. */
  low: label,
  high: label,
  points: z.int().min(2).max(9),
});

const clipSchema = z.object({
  id: z.string().max(200),
  hash: z.string().regex(/^[0-9a-f]{32}$/),
  shotIndex: z.int().min(0),
  topic: z.string(),
  title: z.string(),
});

export const studySchema = z
  .object({
    version: versionUpTo(STUDY_VERSION),
    name: label,
    /** `stream` compares conditions between viewers. `comparison` shows each viewer every video, whole. */
    mode: z.enum(['stream', 'comparison']),
    /** As they were when the study was made. In a comparison, each stands for its whole video. */
    clips: z.array(clipSchema).min(1).max(20_000),
    /** Null is the shipped model. The hash is of the model as it was when the study was made. */
    model: z.string().nullable(),
    modelHash: z.string(),
    /** Empty in a comparison. */
    conditions: z.array(conditionSchema).max(12),
    /** Of a stream. A comparison lasts as long as its videos. */
    minutes: z.number().min(0.05).max(480),
    seed: z
      .int()
      .min(0)
      .max(2 ** 31),
    /** The labels that a participant can carry. */
    groups: z.array(label).max(20).refine(isDistinct, 'two groups have one name'),
    /** Asked after each video of a comparison, or at the end of a stream. The first one decides a winner. */
    questions: z.array(questionSchema).max(10),
  })
  .superRefine(({ mode, clips, conditions }, context) => {
    const require = (holds: boolean, field: string, message: string): void => {
      if (!holds) context.addIssue({ code: 'custom', path: [field], message });
    };
    if (mode === 'comparison') {
      require(clips.length >= 2 &&
        clips.length <=
          MOST_COMPARED_VIDEOS, 'clips', `a comparison needs 2 to ${MOST_COMPARED_VIDEOS} videos`);
      require(isDistinct(clips.map(({ hash }) => hash)), 'clips', 'a video is listed twice');
      return require(conditions.length === 0, 'conditions', 'a comparison has no conditions');
    }
    require(conditions.length > 0, 'conditions', 'a stream needs at least one condition');
    require(isDistinct(conditions.map(({ name }) => name)), 'conditions', 'two conditions have one name');
    for (const { name, policy, follows } of conditions) {
      const leads = conditions.some((other) => other.name === follows && other.policy !== 'yoked');
      require(policy !== 'yoked' ||
        leads, 'conditions', `"${name}" must follow a condition that is not yoked`);
    }
  });

/** What stays the same for every participant. It never changes once it is saved. */
export type Study = z.infer<typeof studySchema>;
export type Condition = Study['conditions'][number];
export type Question = Study['questions'][number];
