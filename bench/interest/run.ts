// node --import tsx bench/interest/run.ts [the folder that holds ceap-360vr]
import { withInterval } from '../forecast/score.js';
import { correlateWithArousal, type ViewerResult } from './arousal.js';

const viewers = correlateWithArousal(process.argv[2] ?? '../shared/data/viewing');
const lines: Record<string, (viewer: ViewerResult) => number> = {
  'r with rated arousal, raw': ({ raw }) => raw.arousal,
  'r with rated arousal, corrected': ({ corrected }) => corrected.arousal,
  'gain from correcting': ({ raw, corrected }) => corrected.arousal - raw.arousal,
  '|r| with luminance, raw': ({ raw }) => Math.abs(raw.light),
  '|r| with luminance, corrected': ({ corrected }) => Math.abs(corrected.light),
  'r with luminance, corrected': ({ corrected }) => corrected.light,
};
console.log(`Means over ${viewers.length} viewers of CEAP-360VR, with 95% intervals`);
for (const [name, read] of Object.entries(lines))
  console.log(name.padEnd(34), withInterval(viewers.map(read), 3));
