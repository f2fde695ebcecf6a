import { rmSync } from 'node:fs';
import Database from 'better-sqlite3';

/** Whether any process holds the session open. A killed one does not, since its locks went with it. */
export function isHeldOpen(path: string): boolean {
  const database = new Database(path, { fileMustExist: true, timeout: 0 });
  try {
    database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
    return false;
  } catch (error) {
    return String((error as { code?: string }).code).startsWith('SQLITE_BUSY');
  } finally {
    database.close();
  }
}

/** The main file goes last, so that a removal which was interrupted can be found and finished. */
export function removeSessionFile(path: string): void {
  for (const suffix of ['-wal', '-shm', '-journal', '.part', '']) rmSync(path + suffix, { force: true });
}
