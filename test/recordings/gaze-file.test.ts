import { join } from 'node:path';
import { encode, ExtData } from '@msgpack/msgpack';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { timesS } from '../support/eyes.js';
import {
  blink,
  folderWith,
  pldata,
  pupil2d,
  pupil3d,
  readAll,
  sceneGaze,
  surface,
} from '../support/pupil.js';

const frames = (times) => times.flatMap((timeS) => [pupil2d(timeS), pupil3d(timeS)]);
const readFolder = (files, options) => readAll(folderWith(files), options);
const readTable = (text, options) => readAll(join(folderWith({ 'a.csv': text }), 'a.csv'), options);
const times = (samples) => samples.map((sample) => sample.timeS);

describe('recording folders', () => {
  test('a 2d and a 3d message for each frame count once, in millimetres', async () => {
    const { info, samples } = await readFolder({ '000/pupil.pldata': frames([-5.5, -5.4]) });
    expect(info).toMatchObject({ pupilUnit: 'mm', gazeSpace: 'none', hasEyeModel: true });
    expect(samples).toMatchObject([{ timeS: -5.5, diameter: 4 }, { timeS: -5.4 }]);
  });

  test('1.x has one message a frame, and pixels when its detector is 2d', async () => {
    expect((await readFolder({ 'pupil.pldata': [pupil3d(1.5, 1, 5, 'pupil.1')] })).samples).toMatchObject([
      { eye: 1, diameter: 5 },
    ]);
    expect(await readFolder({ 'pupil.pldata': [pupil2d(1.5, 0, 41, 'pupil.0')] })).toMatchObject({
      info: { pupilUnit: 'px' },
      samples: [{ diameter: 41 }],
    });
  });

  test('before 1.8, everything is in pupil_data', async () => {
    const all = timesS(5);
    const content = encode({
      notifications: [],
      gaze_positions: all.map((timeS) => sceneGaze(timeS)[1]),
      pupil_positions: all.map((timeS) => pupil3d(timeS)[1]),
    });
    const { of, warnings } = await readFolder({ pupil_data: content });
    expect([times(of('pupil')), times(of('gaze')), warnings]).toEqual([all, all, []]);
  });

  test('binocular gaze is the same with integer keys, string keys and ext type 13', async () => {
    const withKeys = Buffer.from(
      encode(
        sceneGaze(2.5, undefined, {
          eye_centers_3d: { 0: [1, 2, 3], 1: [4, 5, 6] },
          base_data: [new ExtData(13, encode({ id: 0 }))],
        })[1],
      ),
    );
    const withIntegers = Buffer.from(
      withKeys.toString('latin1').replace('\xa10\x93', '\x00\x93').replace('\xa11\x93', '\x01\x93'),
      'latin1',
    );
    expect(withIntegers.length).toBe(withKeys.length - 2);
    for (const payload of [withKeys, withIntegers]) {
      expect((await readFolder({ 'any.pldata': [['gaze', payload]] })).samples).toEqual([
        { kind: 'gaze', timeS: 2.5, x: 0.25, y: 0.25, confidence: 0.9 },
      ]);
    }
  });

  test.each([
    ['a 0-byte gaze.pldata', []],
    ["1.x's stand-in for gaze", [sceneGaze(1.5, [0.4, 0.6], { base_data: [pupil2d(1.5)[1]] })]],
  ])('%s is "not calibrated"', async (_, gaze) => {
    const { info, warnings } = await readFolder({ 'pupil.pldata': frames([1.5]), 'gaze.pldata': gaze });
    expect(info.gazeSpace).toBe('none');
    expect(warnings).toEqual([expect.stringContaining('not calibrated')]);
  });

  test('a file cut anywhere gives its whole records, and one warning', async () => {
    const records = timesS(1, 20).map((timeS) => pldata([pupil3d(timeS + 0.001)]));
    const size = records[0].length;
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 19 }),
        fc.integer({ min: 1, max: size - 1 }),
        async (whole, extra) => {
          const { samples, warnings } = await readFolder({
            'pupil.pldata': Buffer.concat(records).subarray(0, whole * size + extra),
          });
          expect(samples).toHaveLength(whole);
          expect(warnings).toEqual([expect.stringContaining('ends in the middle of a record')]);
        },
      ),
      { numRuns: 20 },
    );
  });

  test('unreadable records are counted and skipped, and so is a tail of zeros', async () => {
    const messages = [
      pupil3d(1.5),
      ['pupil.0.3d', Buffer.from('no')],
      ['pupil.0.3d', { timestamp: 1.6 }],
      pupil3d(1.7),
    ];
    const { samples, warnings } = await readFolder({
      'pupil.pldata': Buffer.concat([pldata(messages), Buffer.alloc(99)]),
    });
    expect(times(samples)).toEqual([1.5, 1.7]);
    expect(warnings).toEqual([
      expect.stringContaining('damaged after 4'),
      expect.stringContaining('Skipped 2'),
    ]);
  });

  test('when the clock falls from 74701.3 to 34.0, all files carry on together; a lone 0 is dropped', async () => {
    const all = [...timesS(74_701.3, 50, 74_699.3), ...timesS(36, 50, 33.98)];
    const { of, samples, warnings } = await readFolder({
      'pupil.pldata': frames(all.toSpliced(40, 0, 0)),
      'gaze.pldata': all.map((timeS) => sceneGaze(timeS)),
      'blinks.pldata': [blink(74_700, 'offset'), blink(35, 'onset'), blink(35.2, 'offset')],
    });
    expect(times(of('pupil'))).toEqual(times(of('gaze')));
    expect(times(samples)).toEqual(times(samples).toSorted((a, b) => a - b));
    expect(of('pupil')).toHaveLength(all.length);
    expect(of('blink')).toHaveLength(3);
    expect(samples.at(-1).timeS).toBeCloseTo(74_703.4, 0);
    expect(warnings).toEqual([
      expect.stringContaining('1 lone'),
      expect.stringContaining('from 74701.3 s to 34.0 s'),
    ]);
  });

  describe('surfaces', () => {
    const two = {
      'gaze.pldata': [sceneGaze(1.5)],
      'surfaces.pldata': [
        surface('screen2', 1.5, [[1.5, [0.9, 0.1]]]),
        surface('screen', 1.5, [[1.4, [0.1, 0.9]]], 'gaze_on_srf'),
      ],
    };

    test('only the one named exactly is used, from its top left', async () => {
      const { info, samples } = await readFolder(two, { surface: 'screen' });
      expect(info.gazeSpace).toBe('picture');
      expect(samples).toMatchObject([{ timeS: 1.4, x: 0.1, y: expect.closeTo(0.1) }]);
    });

    test('none is guessed, and a wrong name lists the right ones', async () => {
      expect(await readFolder(two)).toMatchObject({
        info: { gazeSpace: 'scene' },
        warnings: [expect.stringContaining('--surface')],
      });
      await expect(readFolder(two, { surface: 'scr' })).rejects.toThrow('It has "screen2", "screen"');
    });
  });

  test('a folder of several recordings, or of none, says so', async () => {
    await expect(
      readFolder({ '000/pupil.pldata': frames([1.5]), '001/pupil.pldata': frames([1.5]) }),
    ).rejects.toThrow('000, 001');
    await expect(readFolder({ 'info.csv': 'key,value\n' })).rejects.toThrow('holds no pupil or gaze samples');
  });
});

describe('Player exports', () => {
  const clean =
    'pupil_timestamp,world_index,eye_id,confidence,norm_pos_x,norm_pos_y,diameter,method,diameter_3d\n-7.25,0,1,0.9,0.4,0.4,36.5,pye3d 0.1.1 real-time,3.75\n-7.25,0,1,0.9,0.4,0.4,36.5,2d c++,\n';

  test.each(
    Object.entries({
      clean: { 'pupil_positions.csv': clean },
      'with a blank line above its header': { 'pupil_positions.csv': `\r\n${clean}` },
      renamed: { 'P07 second try.CSV': clean },
      're-saved by a spreadsheet': {
        'pupil_positions.csv': `\uFEFF${clean.replaceAll(',', ';').replaceAll('.', ',').replaceAll('\n', '\r\n')};;;\r\n`,
      },
      'from 1.8': {
        'pupil_positions.csv': clean.replace('pupil_timestamp,world_index,eye_id', 'timestamp,index,id'),
      },
      'from 1.9': { 'pupil_positions.csv': clean.replace('pupil_timestamp', 'world_timestamp') },
      'the newest of two': {
        'exports/000/pupil_positions.csv': clean.replace('3.75', '2'),
        'exports/001/pupil_positions.csv': clean,
      },
    }),
  )('%s', async (_, files) => {
    const folder = folderWith(files);
    for (const path of [folder, join(folder, Object.keys(files).at(-1))]) {
      expect((await readAll(path)).samples).toEqual([
        { kind: 'pupil', timeS: -7.25, eye: 1, diameter: 3.75, confidence: 0.9 },
      ]);
    }
  });

  test('a surface that was never seen leaves the scene gaze in use', async () => {
    const file = await readFolder({
      'gaze_positions.csv': 'gaze_timestamp,confidence,norm_pos_x,norm_pos_y\n5,1,0.5,0.5\n',
      'surfaces/gaze_positions_on_surface_a.csv': 'gaze_timestamp,x_norm,y_norm,confidence\n',
    });
    expect(file).toMatchObject({ info: { gazeSpace: 'scene' }, samples: [{ timeS: 5 }] });
  });

  test("surface gaze is at its own time, not its world frame's", async () => {
    const rows =
      'world_timestamp,world_frame_idx,gaze_timestamp,x_norm,y_norm,on_srf,confidence\n5,1,5.01,0.25,0.75,True,1\n';
    const file = await readFolder({ 'surfaces/gaze_positions_on_surface_My screen.csv': rows });
    expect(file).toMatchObject({ surface: 'My screen', samples: [{ timeS: 5.01, x: 0.25, y: 0.25 }] });
  });
});

describe('gaze tables', () => {
  test('an empty cell is lost gaze, and pitch grows upwards', async () => {
    const { info, samples } = await readTable('t_s,yaw_deg,pitch_deg\n0,179,10\n0.1,-179,10\n0.2,,\n');
    expect((samples[1].x - samples[0].x) * info.widthDeg).toBeCloseTo(2);
    expect((0.5 - samples[0].y) * info.heightDeg).toBeCloseTo(10);
    expect(samples.map((sample) => sample.confidence)).toEqual([1, 1, 0]);
  });

  test('clips may restart the time, and bring their light', async () => {
    const file = await readTable(
      'clip,t_s,pupil_mm,pupil_px,luminance\na,0,,40,0.5\na,0.5,,41,\nb,0,,42,0.25\n',
    );
    const chunks = [];
    for await (const chunk of file.chunks()) chunks.push(chunk);
    expect([file.info.pupilUnit, file.warnings, times(file.samples)]).toEqual(['px', [], [0, 0.5, 0.6]]);
    expect(chunks.at(-1)).toMatchObject({ clip: 'b', shiftS: 0.6, light: [{ timeS: 0.6, luminance: 0.25 }] });
  });

  test.each([0, 5, 20])('a lone time at row %i is dropped', async (row) => {
    const all = timesS(101, 20, 100);
    expect(
      times(
        (
          await readTable(
            `t_s,pupil_mm\n${all
              .toSpliced(row, 0, 0)
              .map((timeS) => `${timeS},4`)
              .join('\n')}`,
          )
        ).samples,
      ),
    ).toEqual(all);
  });

  test('a clip has one name however its accents are spelt, and lost accents are told', async () => {
    const clipsOf = async (text) => {
      const file = await readTable(text);
      const clips = new Set();
      for await (const { clip } of file.chunks()) clips.add(clip);
      return [[...clips], file.warnings];
    };
    const text = 't_s,pupil_mm,clip\n0,4,caf\u00e9\n0.1,4,cafe\u0301';
    expect(await clipsOf(text)).toEqual([['caf\u00e9'], []]);
    expect((await clipsOf(Buffer.from(text.split('\n0.1')[0], 'latin1')))[1]).toEqual([
      expect.stringContaining('not UTF-8'),
    ]);
  });

  test('an export that was saved as UTF-16 is not passed over in silence', async () => {
    const gaze = Buffer.from('gaze_timestamp,norm_pos_x,norm_pos_y\n1,0.5,0.5', 'utf16le');
    const folder = folderWith({
      'pupil_positions.csv': 'pupil_timestamp,diameter\n1,40',
      'gaze_positions.csv': gaze,
    });
    expect((await readAll(folder)).warnings).toEqual([
      expect.stringMatching(/gaze_positions.csv .*not UTF-8/),
    ]);
  });

  const rows = (cells) => Array.from({ length: 20 }, (_, index) => cells(index)).join('\n');
  test.each([
    [`t_s,x,y\n${rows((index) => `${index / 60},960,540`)}`, /size of the picture/],
    [`t_s,pupil_mm\n${rows((index) => `${index * 16},4`)}`, /in seconds/],
    [`t_s,pupil_mm\n${rows((index) => `${index / 60},60`)}`, /pupil_px/],
    [`t_s,pupil_mm\n${rows((index) => `${-index / 60},4`)}`, /Sort its rows/],
    [`t_s,pupil_mm,confidence\n${rows((index) => `${index / 60},4,95`)}`, /from 0 to 1/],
    ['t_s,pupil_mm\n0,4\npause,\n1,4', /line 3: t_s is "pause"/],
    [`t_s,pupil_mm\n${rows(() => '1.70E+09,4')}`, /rounded it/],
    ['t_s,x\n0,1', /only one gaze column/],
    ['t_s,size\n0,1', /no eye data/],
    ['t_s,x,y\n', /no samples/],
  ])('a table that would mislead is refused: %#', async (text, message) => {
    await expect(readTable(text)).rejects.toThrow(message);
  });
});
