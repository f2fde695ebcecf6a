// Pupil Player's CSV exports. A file is known by its columns, so its name does not matter.
import { basename } from 'node:path';
import type { Table } from '../files/table.js';
import { type TimedRow, timedRows } from '../files/timed-rows.js';
import { gazeSample, type PupilMessage, type Role } from './messages.js';
import type { Part } from './part.js';

/** The time column is `timestamp` up to 1.8, and `world_timestamp` in 1.9 and 1.10. */
const TIME_COLUMNS = ['pupil_timestamp', 'gaze_timestamp', 'start_timestamp', 'timestamp', 'world_timestamp'];

export function exportRole(names: string[]): Role | null {
  const has = (...wanted: string[]): boolean => wanted.every((name) => names.includes(name));
  if (!TIME_COLUMNS.some((name) => has(name))) return null;
  if (has('start_timestamp')) {
    if (has('dispersion')) return has('fixation_id') || has('x_scaled') ? null : 'fixation';
    return has('end_timestamp') ? 'blink' : null;
  }
  if (has('x_norm', 'y_norm')) return 'surface';
  if (has('diameter') || has('diameter_3d')) return 'pupil';
  return has('norm_pos_x', 'norm_pos_y') ? 'gaze' : null;
}

export function exportPart(table: Table): Part {
  const role = exportRole(table.columns)!;
  const name = basename(table.path).replace(/^gaze_positions_on_surface_|\.(csv|tsv|txt)(\.gz)?$/gi, '');
  return {
    path: table.path,
    role,
    format: 'export',
    surfaces: role === 'surface' ? [name] : [],
    async *messages(warn) {
      const read = rowReader(table, role, name);
      for await (const rows of timedRows(table, table.column(...TIME_COLUMNS), warn))
        yield rows.flatMap(read);
    },
  };
}

function rowReader(table: Table, role: Role, name: string): (row: TimedRow) => PupilMessage | PupilMessage[] {
  const numberIn = (...names: string[]): ((row: TimedRow) => number) => {
    const column = table.column(...names);
    return (row) => table.number(row, column);
  };
  // Early surface exports state no confidence.
  const confidence = table.column('confidence') < 0 ? () => 1 : numberIn('confidence');
  const [x, y] = [numberIn('x_norm', 'norm_pos_x'), numberIn('y_norm', 'norm_pos_y')];
  switch (role) {
    case 'pupil': {
      const [id, px, mm] = [numberIn('eye_id', 'id'), numberIn('diameter'), numberIn('diameter_3d')];
      return (row) => {
        const diameterMm = mm(row);
        return {
          kind: 'pupil',
          timeS: row.timeS,
          eye: id(row) === 1 ? 1 : 0,
          confidence: confidence(row) || 0,
          diameterPx: px(row) || 0,
          diameterMm: Number.isNaN(diameterMm) ? null : diameterMm,
        };
      };
    }
    case 'gaze':
      return (row) => gazeSample(row.timeS, x(row), y(row), confidence(row));
    case 'surface':
      return (row) => ({
        kind: 'surface',
        timeS: row.timeS,
        name,
        gaze: [gazeSample(row.timeS, x(row), y(row), confidence(row))],
      });
    case 'blink': {
      const endS = numberIn('end_timestamp');
      return (row) => [
        { kind: 'blink', timeS: row.timeS, edge: 'onset' },
        { kind: 'blink', timeS: endS(row) || row.timeS, edge: 'offset' },
      ];
    }
    case 'fixation': {
      const durationMs = numberIn('duration');
      return (row) => ({ kind: 'fixation', timeS: row.timeS, durationS: durationMs(row) / 1000 });
    }
  }
}
