const NO_ROOM = 'the disk is full. Make room and run again';
const REASONS: Record<string, string> = {
  ENOSPC: NO_ROOM,
  EDQUOT: NO_ROOM,
  EFBIG: 'it is larger than a file may be there',
  EROFS: 'the disk is read-only',
};

/** The system's words for a failed write name no file, or a draft. Other errors pass, unless `isOwn`. */
export function explainWrite(error: unknown, path: string, isOwn = false): unknown {
  const { code = '' } = error as NodeJS.ErrnoException;
  const reason = REASONS[code] ?? (isOwn ? `the system refuses (${code})` : null);
  return reason ? new Error(`Cannot write ${path}: ${reason}.`, { cause: error }) : error;
}

/** Whether this error, or one that led to it, says that nothing more can be written there. */
export function isDiskFault(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return Object.hasOwn(REASONS, (error as NodeJS.ErrnoException).code ?? '') || isDiskFault(error.cause);
}
