import { stat } from 'node:fs/promises';
import { isGazeTableHeader, readGazeTable } from '../files/gaze-table.js';
import { openTable } from '../files/table.js';
import type { GazeFile, GazeFileOptions } from '../gaze/recording.js';
import { exportPart, exportRole } from '../pupil/export-part.js';
import { isBinaryRecordingFile } from '../pupil/find-parts.js';
import { openPupilRecording } from '../pupil/recording.js';

export type { GazeFileOptions };

/** Opens a gaze table, a Pupil recording folder, a Pupil Player export, or one file of the last two. */
export async function openGazeFile(path: string, options: GazeFileOptions = {}): Promise<GazeFile> {
  const found = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === 'ENOENT' ? new Error(`There is no file or folder ${path}.`, { cause }) : cause;
  });
  if (found.isDirectory() || isBinaryRecordingFile(path)) return openPupilRecording(path, options);
  if (!found.isFile())
    throw new Error(`${path} is a pipe or device, and cannot be read twice. Save it to a file.`);

  const table = await openTable(path, {
    expected: 'a gaze table (it has no t_s column) or a Pupil Player export of pupil or gaze positions',
    isHeader: (names) => isGazeTableHeader(names) || exportRole(names) !== null,
  });
  if (isGazeTableHeader(table.columns)) return readGazeTable(table, options);
  return openPupilRecording(path, options, [exportPart(table)]);
}
