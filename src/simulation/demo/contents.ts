// Apart from the drawing code, so that finding a finished demo loads none of it.
import { join } from 'node:path';

/** Each topic is bright and dark, calm and lively. */
export const DEMO_CONTENTS = {
  tiger: ['morning in the bamboo', 'moonlit chase', 'golden chase', 'fireflies'],
  dolphin: ['over the reef', 'leaping by moonlight', 'the pod races by', 'deep blue'],
  'polar bear': ['run across the ice', 'northern lights', 'midnight sun', 'polar dusk'],
  eagle: ['above the peaks', 'hunting at dusk', 'sunrise flight', 'under the moon'],
} as const;

export type DemoTopic = keyof typeof DEMO_CONTENTS;
export type SceneName<Topic extends DemoTopic = DemoTopic> = (typeof DEMO_CONTENTS)[Topic][number];

export interface DemoFile {
  name: SceneName;
  path: string;
}

/** One of each topic, then a second of each, and so on. */
export function demoFiles(folder: string): DemoFile[] {
  return DEMO_CONTENTS.tiger.flatMap((_, round) =>
    Object.entries(DEMO_CONTENTS).map(([topic, names]) => ({
      name: names[round]!,
      path: join(folder, topic, `${names[round]}.mp4`),
    })),
  );
}
