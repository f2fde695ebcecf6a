// The nearest-colour search beside NumPy and SciPy, and the time of a whole decision, among 100,000 entry points.
// node --import tsx bench/queue/run.ts [--videos folder] [--python path] [--only search|decisions] [--minutes 60]
// Needs ffmpeg, and for the search a Python with NumPy and SciPy.
import { parseArgs } from 'node:util';
import { timeDecisions } from './decisions.js';
import { cropClips, readVideos } from './entries.js';
import { compareSearches } from './search.js';
import { DATA } from '../support.js';

const { values } = parseArgs({
  options: {
    videos: { type: 'string', default: `${DATA}/video/animals` },
    python: { type: 'string', default: 'python3' },
    only: { type: 'string' },
    minutes: { type: 'string', default: '60' },
  },
});
const videos = readVideos(values.videos);
const isHeldOut = (_: unknown, index: number): boolean => index % 5 === 0;
const known = videos.filter((video, index) => !isHeldOut(video, index));
const clips = cropClips(known, 10_000, 10, 1);

if (values.only !== 'decisions') {
  const querySets = {
    'new crops of the same videos': cropClips(known, 300, 1, 2).flat(),
    'crops of videos that are not in the index': cropClips(videos.filter(isHeldOut), 300, 1, 3).flat(),
  };
  compareSearches(clips.flat(), querySets, values.python);
}
if (values.only !== 'search') {
  console.log('\n| Wall time of a decision, on idle cores | Cuts | Median, ms | 99th percentile |');
  for (const topicCount of [1, 20, 500]) timeDecisions(clips, topicCount, Number(values.minutes));
  timeDecisions(cropClips(known, 100, 1000, 1), 10, Number(values.minutes));
}
