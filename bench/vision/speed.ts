// The models beside PyTorch, with how closely they agree, and the tracker beside Norfair.
//   PYTHON=<a python with the packages of peers.py> npx tsx bench/vision/speed.ts [models|tracker]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DETR_WIDTH, detrPositions } from '../../src/models/detr-graph.js';
import { openSession } from '../../src/models/runtime.js';
import { WHOLE_PICTURE } from '../../src/vision/boxes.js';
import { readMot, trackMotFile } from '../../src/vision/mot.js';
import { obtainModels } from '../../src/vision/networks.js';
import { cropToPlanes } from '../../src/vision/picture.js';
import { readPicture } from '../../src/vision/teach/picture-file.js';
import { modelsFolder } from '../../test/support/models.js';
import { scoreTracks } from '../../test/support/mot-scores.js';
import { DATA, timed, type Timing } from '../gaze/measure.js';

const CROPS = 3;
const REPEATS = 3;
const folder = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
const show = ({ cpuS, wallS }: Timing): string => `${cpuS.toFixed(3)} CPU s (${wallS.toFixed(2)} s)`;

function peer(name: string, job: object) {
  const script = fileURLToPath(new URL('peers.py', import.meta.url));
  const output = execFileSync(process.env.PYTHON ?? 'python3', [script, name, JSON.stringify(job)]);
  return JSON.parse(String(output));
}

async function models(): Promise<void> {
  const { proposer, namer } = await obtainModels({ modelsFolder: await modelsFolder() });
  const [detr, vit] = [await openSession(proposer.onnxPath), await openSession(namer.onnxPath)];
  const photo = await readPicture(join(DATA, 'images', 'bear-yolo', 'images', 'bear images_10.jpg'));
  const prepare = (width: number, height: number) => {
    const levels = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] };
    const data = cropToPlanes(photo, WHOLE_PICTURE, { width, height }, levels);
    writeFileSync(join(folder, `${width}`), data);
    return { data, file: { path: join(folder, `${width}`), dims: [1, 3, height, width] } };
  };
  const [picture, crop] = [prepare(512, 288), prepare(224, 224)];
  const positions = { data: detrPositions(9, 16), dims: [9 * 16, DETR_WIDTH] };
  const ours = { boxes: [] as Iterable<number>, classes: [] as Iterable<number> };
  const look = async (): Promise<void> => {
    ours.boxes = (
      await detr.run({ pixels: { data: picture.data, dims: picture.file.dims }, positions })
    ).boxes.data;
    for (let count = 0; count < CROPS; count++) {
      ours.classes = (await vit.run({ pixels: { data: crop.data, dims: crop.file.dims } })).classes.data;
    }
  };
  const runs: Timing[] = [];
  for (let count = 0; count <= REPEATS; count++) runs.push(await timed(look));
  const theirs = peer('models', { picture: picture.file, crop: crop.file, crops: CROPS, repeats: REPEATS });
  console.log(
    `One picture and ${CROPS} crops: Fovea ${show(runs.sort((a, b) => a.cpuS - b.cpuS)[0])}, PyTorch ${show(theirs)}`,
  );
  for (const key of ['boxes', 'classes'] as const) {
    const errors = Array.from(ours[key], (value, at) => Math.abs(value - theirs[key][at]));
    console.log(`Largest difference in ${key}: ${Math.max(...errors).toExponential(1)}`);
  }
}

async function tracker(): Promise<void> {
  const [ourOut, theirOut] = [join(folder, 'ours.txt'), join(folder, 'theirs.txt')];
  const race = async (name: string, path: string, fps?: number): Promise<void> => {
    const ours = await timed(() => trackMotFile(path, ourOut, fps));
    console.log(`${name}: Fovea ${show(ours)}, Norfair ${show(peer('tracker', { path, out: theirOut }))}`);
  };
  for (const sequence of ['TUD-Stadtmitte', 'TUD-Campus', 'KITTI-17']) {
    await race(sequence, join(DATA, 'tracking', sequence, 'det', 'det-frcnn.txt'));
    const truth = await readMot(join(DATA, 'tracking', sequence, 'gt', 'gt.txt'));
    console.log('  Fovea', scoreTracks(truth, await readMot(ourOut)));
    console.log('  Norfair', scoreTracks(truth, await readMot(theirOut)));
  }
  const crowd = readFileSync(join(DATA, 'tracking', 'MOT16-09', 'det', 'det.txt'), 'utf8')
    .trim()
    .split('\n');
  crowd.sort((a, b) => parseInt(a) - parseInt(b));
  for (const times of [1, 10]) {
    const repeat = (turn: number): string[] =>
      crowd.map((row) => row.replace(/^\d+/, (frame) => `${Number(frame) + 525 * turn}`));
    writeFileSync(
      join(folder, 'long.txt'),
      Array.from({ length: times }, (_, turn) => repeat(turn).join('\n')).join('\n'),
    );
    await race(`MOT16-09 x ${times} (${crowd.length * times} boxes)`, join(folder, 'long.txt'), 30);
  }
}

for (const part of [models, tracker]) if ((process.argv[2] ?? part.name) === part.name) await part();
rmSync(folder, { recursive: true });
